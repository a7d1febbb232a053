// An audio worklet: from the microphone's own rate to 16 kHz, in packets of 16-bit samples.

const RATE_HZ = 16000;
const PACKET = 512; // 32 ms, one frame of the server's voice detector
const STEP = sampleRate / RATE_HZ;
const CUTOFF = Math.min(1, 1 / STEP) * 0.95;
const REACH = Math.ceil(12 / CUTOFF); // input samples on each side of an output sample
const PHASES = 32;

/** A Hann-windowed sinc for each fraction of an input sample. */
const KERNELS = Array.from({ length: PHASES + 1 }, (_, phase) =>
  Float32Array.from({ length: 2 * REACH }, (_, tap) => {
    const x = tap - REACH + 1 - phase / PHASES;
    const sinc = x ? Math.sin(Math.PI * CUTOFF * x) / (Math.PI * x) : CUTOFF;
    return sinc * (0.5 + 0.5 * Math.cos((Math.PI * x) / REACH));
  }),
);

class Capture extends AudioWorkletProcessor {
  input = [];
  position = 0;
  output = [];
  stream = null;

  constructor() {
    super();
    this.port.onmessage = ({ data: stream }) => {
      if (this.stream) this.send(true);
      Object.assign(this, { stream, input: [], position: 0 });
    };
  }

  process([[samples]]) {
    if (!this.stream || !samples) return true;
    this.input.push(...samples);
    for (; this.position + 2 * REACH <= this.input.length; this.position += STEP) {
      const first = Math.floor(this.position);
      const kernel = KERNELS[Math.round((this.position - first) * PHASES)];
      let sum = 0;
      for (let tap = 0; tap < kernel.length; tap++) sum += kernel[tap] * this.input[first + tap];
      if (this.output.push(Math.max(-1, Math.min(1, sum))) === PACKET) this.send(false);
    }
    this.position -= this.input.splice(0, Math.floor(this.position)).length;
    return true;
  }

  send(last) {
    const level = Math.sqrt(this.output.reduce((sum, sample) => sum + sample * sample, 0) / PACKET);
    const pcm = Int16Array.from(this.output.splice(0), (sample) => sample * 32767).buffer;
    this.port.postMessage({ stream: this.stream, pcm, level, last }, [pcm]);
  }
}

registerProcessor("capture", Capture);
