// "Show me": the seconds round a foul, a press or a question. It is JPEGs in an SVG, so it needs no video codec.

import { Fetched, url } from "../core/api.js";
import { app, changing, redraw, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { openSheet } from "../core/sheet.js";
import { faceAddress } from "./board.js";
import { pending } from "./controls.js";
import { icon } from "./icons.js";
import { avatar, seated } from "./players.js";

const STEP_MS = 100;
// It stands still for this long at the moment that it is about, and at its end.
const DWELL_MS = 1500;
const PRESS_SHOWN_MS = 500;

export function watch(play, seq, text) {
  const [fetched, players] = [new Fetched(), seated(play.players)];
  let [now, playing, close, timer] = [0, !matchMedia("(prefers-reduced-motion: reduce)").matches, true, null];
  let begun = false;
  // Each drawing asks for the next, so it stops by itself once the sheet is closed.
  const goOn = (clip) => {
    const next = now < clip.moment_ms ? Math.min(now + STEP_MS, clip.moment_ms) : now + STEP_MS;
    const step = () => {
      timer = null;
      if (playing) now = next > clip.ms ? 0 : next;
      redraw();
    };
    timer ??= setTimeout(step, now === clip.moment_ms || next > clip.ms ? DWELL_MS : STEP_MS);
  };
  const render = () => {
    const clip = fetched.get(url(["matches", play.id, "clips", seq]));
    if (!clip) return pending(fetched);
    if (!begun) [begun, now] = [true, playing ? 0 : clip.moment_ms];
    if (playing) goOn(clip);
    const seek = changing((event) => ([now, playing] = [Number(event.target.value), false]));
    const pressing = clip.presses.filter((press) => now >= press.at_ms && now < press.at_ms + PRESS_SHOWN_MS);
    const mark = (press) => h("span", { style: `--at: ${press.at_ms / clip.ms}` }, avatar(players[press.seat - 1]));
    const zoom = { onclick: changing(() => (close = !close)), "aria-label": t("clip.zoom") };
    return [
      h(
        "button.clip",
        { ...zoom, class: { pressed: pressing.length } },
        scene(play.id, clip, now, close ? clip.focus : clip.table, players),
        pressing.map((press) => h("b.clip-press", avatar(players[press.seat - 1]), t("clip.press"))),
      ),
      h(
        ".beside",
        h(
          "button.round",
          { onclick: changing(() => (playing = !playing)), "aria-label": playing ? t("clip.pause") : t("clip.play") },
          icon(playing ? "pause" : "play"),
        ),
        h(
          ".clip-time.grow",
          h("input", { type: "range", max: clip.ms, value: String(now), oninput: seek, "aria-label": t("clip.time") }),
          clip.presses.map(mark),
        ),
      ),
      h("p", text),
      !clip.frames[0].jpeg && h("p.soft", t("clip.drawn")),
    ];
  };
  openSheet(t("clip.show"), render, () => app.state.play?.id === play.id);
}

function scene(match, clip, now, view, players) {
  // The nearest frame, so that the press is shown in the one that is closest to it.
  const off = (frame) => (frame.at_ms > now + STEP_MS ? Infinity : Math.abs(frame.at_ms - now));
  const frame = clip.frames.reduce((best, each) => (off(each) < off(best) ? each : best));
  const [x, y, width, height] = clip.table;
  // All stay in the page, as Safari would flicker while it decodes each anew.
  const picture = (each) =>
    h("image", {
      href: (each.address ??= `data:image/jpeg;base64,${each.jpeg}`),
      ...{ x, y, width, height, preserveAspectRatio: "none", opacity: each === frame ? 1 : 0 },
    });
  const mat = ({ seat, corners }) =>
    h("polygon.clip-mat", { points: corners.join(" "), "data-colour": players[seat - 1]?.colour });
  const drawn = !frame.jpeg;
  return h(
    "svg",
    { viewBox: view.join(" "), role: "img", "aria-label": t("clip.picture"), class: { drawn } },
    drawn ? clip.mats.map(mat) : clip.frames.map(picture),
    h("g", frame.pieces.map((each) => outlined(match, each, drawn))),
    h("g.clip-motion", frame.motion.map((corners) => h("polygon", { points: corners.join(" ") }))),
  );
}

/** Drawn in a square of 100, which is laid over the piece. */
function outlined(match, { corners: [a, b, , d], face, round, meant }, drawn) {
  const sides = [b, d].flatMap((corner) => [(corner[0] - a[0]) / 100, (corner[1] - a[1]) / 100]);
  const square = { width: 100, height: 100 };
  return h(
    "g",
    { transform: `matrix(${[...sides, ...a].join(" ")})` },
    drawn && h("rect.clip-paper", { ...square, rx: round ? 50 : 6 }),
    drawn && face && h("image", { ...square, href: faceAddress(match, face), preserveAspectRatio: "none" }),
    h("rect.clip-piece", { ...square, rx: round ? 50 : 6, class: { meant } }),
  );
}
