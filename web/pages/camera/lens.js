// This phone's camera: which of its lenses, at what size, and whether focus and exposure are held.

import { prefer, preferences } from "../core/app.js";

const FIRST_SIDE_PX = 1920;
// At a lower rate a phone exposes for longer, which smears every hand.
const FPS = 30;
const MODES = ["focusMode", "exposureMode"];

/** Android numbers its lenses, and the main one at the back has the lowest number. */
export function mainLens(lenses) {
  const number = ({ label }) => Number(/(\d+), facing back/.exec(label)?.[1]);
  return lenses.filter((lens) => number(lens) >= 0).sort((a, b) => number(a) - number(b))[0];
}

function sized(sidePx) {
  return { width: { ideal: sidePx }, height: { ideal: Math.round((sidePx * 9) / 16) }, frameRate: { ideal: FPS } };
}

export class Lens {
  /** All that the phone has, once it has allowed one. */
  choices = [];
  video;
  #sidePx = FIRST_SIDE_PX;
  #held = [];

  constructor(video) {
    this.video = video;
  }

  get #track() {
    return this.video.srcObject?.getVideoTracks()[0];
  }

  get id() {
    return this.#track?.getSettings().deviceId;
  }

  /** The most pixels that it can give along the picture's long side. */
  get mostPx() {
    const { width, height } = this.#track.getCapabilities?.() ?? {};
    return Math.max(width?.max ?? 0, height?.max ?? 0, this.video.videoWidth, this.video.videoHeight);
  }

  /** A browser names the lenses only after it has been allowed one, and "environment" may be any rear one. */
  async open() {
    await this.#start({ deviceId: preferences.lens ?? undefined, facingMode: "environment" });
    this.choices = (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === "videoinput");
    const best = this.choices.find(({ deviceId }) => deviceId === preferences.lens) ?? mainLens(this.choices);
    if (best && best.deviceId !== this.id) await this.#start({ deviceId: { exact: best.deviceId } });
  }

  /** It is remembered only if it starts. */
  async choose(id) {
    await this.#start({ deviceId: { exact: id } });
    prefer({ lens: id });
  }

  async #start(which) {
    this.close();
    this.video.srcObject = await navigator.mediaDevices.getUserMedia({ video: { ...which, ...sized(this.#sidePx) } });
    await this.resume();
  }

  /** A browser may refuse or break off playing, as when the page is hidden. Trying later is all the cure. */
  async resume() {
    if (this.video.srcObject.active) this.video.play().catch(() => {});
    else await this.open();
  }

  close() {
    this.#track?.stop();
    this.#held = [];
  }

  /** Film no more pixels than are sent. If the phone refuses, its frames are scaled instead. */
  async resize(sidePx) {
    if (sidePx === this.#sidePx) return;
    [this.#sidePx, this.#held] = [sidePx, []];
    await this.#track.applyConstraints(sized(sidePx)).catch(() => {});
  }

  /** Keeps the named modes as they are now, as far as the phone can, and lets the others follow the scene. */
  async hold(modes) {
    if (String(modes) === String(this.#held)) return;
    this.#held = modes;
    const can = this.#track.getCapabilities?.() ?? {};
    const advanced = MODES.filter((mode) => can[mode]?.includes("manual")).map((mode) => ({
      [mode]: modes.includes(mode) ? "manual" : "continuous",
    }));
    // Chrome refuses these together with a size, and keeps the size without one.
    if (advanced.length) await this.#track.applyConstraints({ advanced }).catch(() => {});
  }
}
