// The frames that a video shows, as H.264. It sends little but what has changed, and phones have a chip for it.

// High and Constrained Baseline, the better one first.
const PROFILES = ["6400", "42e0"];
// Every frame gets the bits of one at this rate, so that on a slow link frames grow rare and not large.
const FPS = 15;
const LIVE = { framerate: FPS, latencyMode: "realtime", avc: { format: "annexb" } };
// An encoder may drop a frame, or hold it until it is given the next.
const PATIENCE_MS = 300;
const MOST_UNANSWERED = 10;
const MOST_REFUSED_KEYS = 3;

export class H264 {
  /** False once it is clear that this browser cannot make it, or that the table cannot read it. */
  works = Boolean(window.VideoEncoder);
  #encoder = null;
  #settings = "";
  #canvas = document.createElement("canvas");
  #count = 0;
  #given = new Map();
  #made = [];
  #onMade = () => {};
  #keyWanted = true;
  #lastKey = 0;
  #refusedKeys = 0;

  /** Takes the frame at once. Resolves to the next one that is encoded, with its `facts`, or else to null. */
  async encode(video, size, facts) {
    if (this.#made.length) return this.#made.shift();
    let frame;
    try {
      const [width, height] = [size.width & ~1, size.height & ~1];
      frame = this.#frameOf(video, width, height, Math.round((++this.#count * 1e6) / FPS));
      await this.#configure({ width, height, bitrate: size.mbit * 1e6 });
      await this.#feed(frame, facts);
    } catch {
      this.works = false;
      frame?.close();
    }
    if (this.#given.size > MOST_UNANSWERED) this.works = false;
    return this.#made.shift() ?? null;
  }

  /** The table's answer to a frame. One from before the latest key frame is out of date. */
  answered({ kind, index }, keyWanted) {
    if (kind === "key") this.#refusedKeys = keyWanted ? this.#refusedKeys + 1 : 0;
    if (this.#refusedKeys >= MOST_REFUSED_KEYS) this.works = false;
    if (keyWanted && index >= this.#lastKey) this.#keyWanted = true;
  }

  close() {
    if (this.#encoder?.state === "configured") this.#encoder.close();
  }

  /** Also after the system has taken the encoder away, as it may while the page is hidden. */
  async #configure(wanted) {
    if (JSON.stringify(wanted) === this.#settings && this.#encoder.state === "configured") return;
    this.close();
    const level = wanted.width * wanted.height <= 1920 * 1088 ? "28" : "34";
    for (const profile of PROFILES) {
      const config = { ...wanted, ...LIVE, codec: `avc1.${profile}${level}` };
      if (!(await VideoEncoder.isConfigSupported(config)).supported) continue;
      this.#encoder = new VideoEncoder({ output: (chunk) => this.#keep(chunk), error: () => this.#onMade() });
      this.#encoder.configure(config);
      [this.#settings, this.#keyWanted] = [JSON.stringify(wanted), true];
      return;
    }
    throw new Error("No H.264");
  }

  /** The camera's own frame, unless that lies on its side, or has another size or range of greys. */
  #frameOf(video, width, height, timestamp) {
    const own = new VideoFrame(video, { timestamp });
    const fits = own.visibleRect.width === width && own.visibleRect.height === height;
    if (fits && !own.rotation && !own.flip && !own.colorSpace.fullRange) return own;
    own.close();
    const canvas = this.#canvas;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    canvas.getContext("2d", { alpha: false }).drawImage(video, 0, 0, width, height);
    return new VideoFrame(canvas, { timestamp });
  }

  #feed(frame, facts) {
    if (this.#keyWanted) this.#lastKey = this.#count;
    this.#given.set(this.#count, facts);
    this.#encoder.encode(frame, { keyFrame: this.#keyWanted });
    this.#keyWanted = false;
    frame.close();
    return new Promise((resolve) => setTimeout((this.#onMade = resolve), PATIENCE_MS));
  }

  #keep(chunk) {
    const [index, bytes] = [Math.round((chunk.timestamp * FPS) / 1e6), new Uint8Array(chunk.byteLength)];
    chunk.copyTo(bytes);
    const body = new Blob([bytes], { type: "video/h264" });
    this.#made.push({ ...this.#given.get(index), kind: chunk.type, index, body });
    for (const given of this.#given.keys()) if (given <= index) this.#given.delete(given);
    this.#onMade();
  }
}
