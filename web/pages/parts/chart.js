// The scores over a match. Each line has its own dashes and ends in its player's animal.

import { t } from "../core/app.js";
import { h } from "../core/dom.js";
import { animalOf } from "./players.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, MARGIN, ANIMAL] = [320, 170, 28, 40, 16, 18];
const DASHES = [null, "8 6", "1 6", "12 5 1 5", "4 6", "18 6"];

/** `steps` are the scores at the start and after each move; `at` is the step that the replay shows. */
export function chart(players, steps, at) {
  const top = steps.reduce((most, scores) => Math.max(most, ...scores), 1);
  const bottom = steps.reduce((least, scores) => Math.min(least, ...scores), 0);
  const x = (step) => LEFT + ((WIDTH - LEFT - RIGHT) * step) / Math.max(steps.length - 1, 1);
  const y = (score) => HEIGHT - MARGIN - ((HEIGHT - 2 * MARGIN) * (score - bottom)) / (top - bottom);
  const last = steps[steps.length - 1];

  // Animals of players who end level stand one above the other, within the chart.
  const ranked = [...players].sort((a, b) => last[b.seat - 1] - last[a.seat - 1]);
  let above = -Infinity;
  const heights = ranked.map((player, place) => {
    const lowest = HEIGHT - MARGIN / 2 - (ranked.length - 1 - place) * ANIMAL;
    return (above = Math.min(Math.max(y(last[player.seat - 1]), above + ANIMAL), lowest));
  });

  const grid = [...new Set([bottom, Math.round((bottom + top) / 2), top])].map((score) => [
    h("path.grid", { d: `M${LEFT} ${y(score)}H${WIDTH - RIGHT}` }),
    h("text.scale", { x: LEFT - 6, y: y(score) }, score),
  ]);
  const lines = ranked.map((player, place) => {
    const points = steps.map(
      (scores, step) => `${x(step).toFixed(1)},${y(scores[player.seat - 1]).toFixed(1)}`,
    );
    return h(
      "g",
      { "data-colour": player.colour },
      h("polyline", { points: points.join(" "), "stroke-dasharray": DASHES[player.seat - 1] }),
      h("text", { x: WIDTH - RIGHT + 10, y: heights[place] }, animalOf(player)),
    );
  });
  return h(
    "svg.chart",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": t("history.chart") },
    grid,
    h("path.cursor", { d: `M${x(at)} 4V${HEIGHT - 4}` }),
    lines,
  );
}
