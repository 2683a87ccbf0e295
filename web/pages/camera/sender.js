// Sends a camera's frames to the table, as ordinary requests: iOS refuses WebSockets under our certificate.

import { url } from "../core/api.js";
import { TableClock } from "./clock.js";
import { H264 } from "./h264.js";
import { Holding } from "./holding.js";
import { jpegOf } from "./jpeg.js";
import { Quality } from "./quality.js";

// One frame travels while the other is read. The table answers only then, so nothing can queue up.
const LANES = 2;
// While frames are read this soon, a third is taken and encoded meanwhile, or 15 a second would be out of reach.
const QUICK_MS = 170;
const PATIENCE_MS = 6000;
const RETRY_MS = 1000;
const CLOCK_EVERY_MS = 1500;
const AIM_EVERY_MS = 1000;
// More pixels heat the phone, so it sends them only where the table cannot read without.
const AMPLE_PX = 2560;
const SMALL_TAGS = ["too-small", "too-flat"];
const FIGURES_OVER = 20;
// Refusals that trying again cannot mend.
const FINAL = ["stale", "not-joined", "invalid", "frame-size"];

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

async function ask(path, query, body) {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), PATIENCE_MS);
  try {
    const response = await fetch(url(["camera", path], query), {
      method: body ? "POST" : "GET",
      body,
      signal: patience.signal,
    });
    const answer = await response.json();
    if (!response.ok) throw Object.assign(new Error(answer.error), { code: answer.code });
    return answer;
  } finally {
    clearTimeout(timer);
  }
}

export class Sender {
  name = crypto.randomUUID();
  /** Null while the table is out of reach; else {width, height, fps, mbit, delay}. */
  figures = null;
  /** The table's judgement of the picture, as /api/camera/aim gives it. */
  aim = null;
  #lens;
  #video;
  #changed;
  #clock = new TableClock(async () => (await ask("clock")).ms);
  #quality = new Quality();
  #holding = new Holding();
  #h264 = new H264();
  #sent = [];
  #number = 0;
  #periodMs = 0;
  #lastTakenMs = 0;
  #turn = Promise.resolve();
  #running = true;
  #linked = false;

  constructor(lens, changed) {
    [this.#lens, this.#video, this.#changed] = [lens, lens.video, changed];
  }

  /** Goes on through dropped links until `stop`. Rejects when the table refuses this phone for good. */
  async run() {
    while (this.#running) {
      try {
        await this.#clock.set();
        this.#linked = true;
        const works = [() => this.#keepTime(), () => this.#adjust(), ...Array(LANES).fill(() => this.#sendFrame())];
        works.push(() => (this.figures?.delay < QUICK_MS ? this.#sendFrame() : sleep(RETRY_MS)));
        const failed = (await Promise.allSettled(works.map((work) => this.#repeat(work)))).filter(
          (outcome) => outcome.reason,
        );
        if (failed.length) throw failed.find((each) => FINAL.includes(each.reason.code))?.reason ?? failed[0].reason;
      } catch (error) {
        if (FINAL.includes(error.code)) throw error;
        [this.figures, this.aim, this.#sent] = [null, null, []];
        this.#changed();
        await sleep(RETRY_MS);
      }
    }
  }

  stop() {
    this.#running = false;
    this.#h264.close();
  }

  async #repeat(work) {
    try {
      while (this.#running && this.#linked) await work();
    } finally {
      this.#linked = false;
    }
  }

  async #keepTime() {
    await sleep(CLOCK_EVERY_MS);
    await this.#clock.measure();
  }

  async #adjust() {
    await sleep(AIM_EVERY_MS);
    if (!this.figures || !this.#running) return;
    this.aim = await ask("aim");
    this.#holding.note(this.aim.code);
    if (SMALL_TAGS.includes(this.aim.code)) this.#quality.tooSmall();
    await this.#lens.resize(this.#quality.sidePx);
    await this.#lens.hold(this.#holding.modes);
  }

  async #sendFrame() {
    const taking = this.#turn.then(() => this.#take());
    this.#turn = taking.catch(() => {});
    const frame = await taking;
    if (!frame) return;
    const { number, takenMs, drawnMs, width, height } = frame;
    const body = await frame.body;
    if (!body) return;
    const stamp = { sender: this.name, number, at_ms: this.#clock.at(takenMs).toFixed(2), key: frame.kind === "key" };
    let receipt;
    try {
      receipt = await ask("frames", stamp, body);
    } finally {
      const neededPx = SMALL_TAGS.includes(this.aim?.code) ? Infinity : AMPLE_PX;
      this.#quality.note(performance.now() - drawnMs, Math.min(neededPx, this.#lens.mostPx));
    }
    this.#periodMs = receipt.period_ms;
    if (frame.kind && !receipt.clock_wrong) this.#h264.answered(frame, receipt.key_wanted);
    if (receipt.clock_wrong) this.#linked = false;
    else this.#count({ takenMs, delay: performance.now() - takenMs, bytes: body.size, width, height });
  }

  /** The camera's next frame once one is due, or null if it gives none, as while the screen is off. */
  async #take() {
    // Spaced evenly: two frames at once and then none would show less of the table than their number says.
    const spacing = Math.max(this.#periodMs, Math.min(this.figures?.delay ?? 0, 400) / LANES);
    await sleep(this.#lastTakenMs + spacing * 0.8 - performance.now());
    const takenMs = await Promise.race([this.#nextFrame(), sleep(RETRY_MS)]);
    if (takenMs === undefined || !this.#video.videoWidth || !this.#running) return null;
    const drawnMs = (this.#lastTakenMs = performance.now());
    const size = this.#quality.of(this.#video.videoWidth, this.#video.videoHeight);
    const facts = { takenMs, drawnMs, ...size };
    const frame = this.#h264.works
      ? await this.#h264.encode(this.#video, size, facts)
      : { ...facts, body: jpegOf(this.#video, size) };
    return frame && { ...frame, number: ++this.#number };
  }

  /** Resolves to the moment at which the browser got it, which is a little after its exposure. */
  #nextFrame() {
    return new Promise((resolve) => {
      if (!this.#video.requestVideoFrameCallback) return requestAnimationFrame(resolve);
      this.#video.requestVideoFrameCallback((now, { captureTime }) =>
        resolve(captureTime <= now && now - captureTime < RETRY_MS ? captureTime : now),
      );
    });
  }

  #count(frame) {
    const sent = (this.#sent = [...this.#sent, frame].slice(-FIGURES_OVER));
    const mean = (name) => sent.reduce((sum, each) => sum + each[name], 0) / sent.length;
    const fps = (1000 * (sent.length - 1)) / Math.max(1, frame.takenMs - sent[0].takenMs);
    this.figures = { ...frame, fps, mbit: (mean("bytes") * 8 * fps) / 1e6, delay: mean("delay") };
    this.#changed();
  }
}
