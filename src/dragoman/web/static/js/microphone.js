// The microphone. It stays open between presses, so that first words are not lost, and is heard only during one.

let opening, worklet, context, media;
let streams = 0;
const takers = new Map();

/** Rejects with the browser's error. It may be tried again. */
export function openMicrophone() {
  if (media?.getTracks().some((track) => track.readyState === "ended")) closeMicrophone();
  context?.resume();
  opening ??= open().catch((error) => {
    closeMicrophone();
    throw error;
  });
  return opening;
}

export function closeMicrophone() {
  media?.getTracks().forEach((track) => track.stop());
  context?.close();
  opening = worklet = context = media = undefined;
  takers.clear();
}

/** Give `take` each `{pcm, level, last}` until the returned function is called; `{lost}` if the device fails. */
export function record(take) {
  const { port } = worklet;
  takers.set(++streams, take);
  port.postMessage(streams);
  return () => port.postMessage(null);
}

async function open() {
  context = new AudioContext({ latencyHint: "interactive" });
  const audio = { echoCancellation: true, noiseSuppression: false, autoGainControl: true, channelCount: 1 };
  [media] = await Promise.all([
    navigator.mediaDevices.getUserMedia({ audio }),
    context.audioWorklet.addModule("/js/capture.js"),
  ]);
  worklet = new AudioWorkletNode(context, "capture", { channelCount: 1, channelCountMode: "explicit" });
  worklet.port.onmessage = ({ data }) => {
    takers.get(data.stream)?.(data);
    if (data.last) takers.delete(data.stream);
  };
  const lose = () => takers.forEach((take) => take({ lost: true }));
  context.onstatechange = ({ target }) => ["running", "closed"].includes(target.state) || lose();
  for (const track of media.getTracks()) track.onended = lose;
  context.createMediaStreamSource(media).connect(worklet).connect(context.destination); // it puts out silence
}
