// Playing the workbench's sounds, one at a time.

export const RATE_HZ = 16000; // of the microphone's samples

let context, playing;

export function silence() {
  playing?.stop();
  playing = null;
}

/** A browser lets sound begin only during a press, so the loudspeaker is opened before anything is awaited. */
async function start(load) {
  (context ??= new AudioContext()).resume();
  const buffer = await load();
  silence();
  playing = new AudioBufferSourceNode(context, { buffer });
  playing.connect(context.destination);
  playing.start();
}

/** Play the sound file that a request brings. */
export const play = (response) =>
  start(async () => context.decodeAudioData(await (await response).arrayBuffer()));

/** Play a Blob of the microphone's samples. */
export const playTake = (take) =>
  start(async () => {
    const pcm = new Int16Array(await take.arrayBuffer());
    const buffer = new AudioBuffer({ length: pcm.length, sampleRate: RATE_HZ });
    buffer.copyToChannel(
      Float32Array.from(pcm, (sample) => sample / 32768),
      0,
    );
    return buffer;
  });

addEventListener("hashchange", silence);
