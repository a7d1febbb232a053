// A WebSocket that connects again when it drops, and gives up on one that has stalled.

const STALLED_MS = 5000; // the server sends something every second
const RETRY_MS = [200, 500, 1000, 2000];
const ENDINGS = { 4000: "ended", 4002: "restarted" };

export class Socket {
  #socket;
  #heardAt = 0;
  #failures = 0;
  #watch;
  online = false;

  /** `handle(type, message)` also gets `sound`, `offline`, and one of the `ENDINGS`, which is the last. */
  constructor(seat, handle) {
    this.seat = seat;
    this.handle = handle;
    this.#connect();
  }

  /** Nothing is kept for later: by then it would be stale. */
  send(message) {
    if (this.online) this.#socket.send(message instanceof ArrayBuffer ? message : JSON.stringify(message));
    return this.online;
  }

  close() {
    clearInterval(this.#watch);
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.online = false;
  }

  #connect() {
    const socket = (this.#socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/socket`));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => socket.send(JSON.stringify({ type: "join", seat: this.seat }));
    socket.onmessage = ({ data }) => (this.#stalled ? this.#drop() : this.#receive(data));
    socket.onclose = ({ code, reason }) => {
      if (!ENDINGS[code]) return this.#drop();
      this.close();
      this.handle(ENDINGS[code], { reason });
    };
    this.#heardAt = Date.now(); // unlike performance.now(), it runs while a phone sleeps
    this.#watch = setInterval(() => this.#stalled && this.#drop(), 1000);
  }

  get #stalled() {
    return Date.now() - this.#heardAt > STALLED_MS;
  }

  #receive(data) {
    this.#heardAt = Date.now();
    this.#failures = 0;
    this.online = true;
    if (typeof data === "string") {
      const message = JSON.parse(data);
      return this.handle(message.type, message);
    }
    const [number, rate] = new Uint32Array(data, 0, 2);
    this.handle("sound", { number, rate, pcm: new Int16Array(data, 8) });
  }

  #drop() {
    this.close();
    this.#watch = setTimeout(() => this.#connect(), RETRY_MS[this.#failures++] ?? RETRY_MS.at(-1));
    this.handle("offline", {});
  }
}
