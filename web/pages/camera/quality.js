// Finds the best picture that this phone, the Wi-Fi and the table's reader can keep up together.

// The long side in pixels, the JPEG quality, and H.264's Mbit/s. A whole table needs 1920, so quality gives way first.
const STEPS = [
  [1280, 0.55, 2],
  [1600, 0.55, 3],
  [1920, 0.55, 4],
  [1920, 0.8, 7],
  [2560, 0.75, 12],
  [3840, 0.7, 24],
];
const FIRST_STEP = 3;
// From taking a frame until it is read. With two under way, the first is 4.4 frames a second.
const SLOWEST_MS = 450;
const COMFORTABLE_MS = 220;
const FRAMES_TO_FALL = 8;
const FRAMES_TO_RISE = 40;

export class Quality {
  #step = FIRST_STEP;
  #took = [];
  // Doubles with each rise that did not last, so that the size does not go to and fro.
  #framesToRise = FRAMES_TO_RISE;
  #rose = false;
  #leastStep = 0;

  get sidePx() {
    return STEPS[this.#step][0];
  }

  /** The size and quality to send, for a camera of that size. */
  of(width, height) {
    const [longest, quality, mbit] = STEPS[this.#step];
    const scale = Math.min(1, longest / Math.max(width, height));
    return { width: Math.round(width * scale), height: Math.round(height * scale), quality, mbit };
  }

  /** `usefulPx` is the longest side that the camera has and the table needs. */
  note(tookMs, usefulPx) {
    this.#took = [...this.#took, tookMs].slice(-this.#framesToRise);
    const [now, next] = [STEPS[this.#step][0], STEPS[this.#step + 1]?.[0]];
    if (this.#step > this.#leastStep && this.#median(FRAMES_TO_FALL) > SLOWEST_MS) {
      if (this.#rose) this.#framesToRise *= 2;
      this.#move(-1);
    } else if (next && (now < usefulPx || this.#step < FIRST_STEP)) {
      // The size that a table needs is worth a slow pace. Over a laggy link no size is comfortable.
      const allowedMs = now < STEPS[FIRST_STEP][0] ? SLOWEST_MS : COMFORTABLE_MS;
      if (this.#median(this.#framesToRise) * (next / now) ** 2 < allowedMs) this.#move(1);
    }
  }

  /** The table cannot read tags this small. Few pictures are of more use than unreadable ones. */
  tooSmall() {
    if (this.sidePx >= STEPS[FIRST_STEP][0]) return;
    this.#leastStep = STEPS.findIndex(([sidePx]) => sidePx === STEPS[FIRST_STEP][0]);
    this.#move(this.#leastStep - this.#step);
  }

  /** NaN until there are that many. */
  #median(count) {
    return this.#took.length < count ? NaN : this.#took.slice(-count).sort((a, b) => a - b)[count >> 1];
  }

  #move(steps) {
    this.#step += steps;
    this.#rose = steps > 0;
    this.#took = [];
  }
}
