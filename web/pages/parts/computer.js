// Choosing the computer for a seat. Its id is "computer:" and a level, or its seconds for a point.

import { changing, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { oneOf } from "./controls.js";

const PREFIX = "computer:";
const [QUICKEST_S, SLOWEST_S, STEP_S, USUAL_S] = [10, 180, 5, 60];

export const NEW_COMPUTER = `${PREFIX}easy`;

function levelOf(id) {
  const level = id.slice(PREFIX.length);
  return Number(level) ? "pace" : level;
}

export function isComputerId(id) {
  return id.startsWith(PREFIX);
}

/** Whether this is a computer that can play the game. */
export function playsGame(id, game) {
  return isComputerId(id) && game.computer_levels.includes(levelOf(id));
}

export function computerControl(game, seat, id, choose) {
  const level = levelOf(id);
  const seconds = game.rival_paces_s[level] ?? Number(id.slice(PREFIX.length));
  const pace = seconds > 0 && t("computer.pace", { seconds });
  const levels = game.computer_levels.map((value) => ({ value, label: t(`computer.level.${value}`) }));
  return h(
    ".stack.computer",
    oneOf(t("computer.how-good", { seat }), levels, level, (value) =>
      choose(PREFIX + (value === "pace" ? seconds || USUAL_S : value)),
    ),
    level === "pace" &&
      h("input", {
        type: "range",
        min: QUICKEST_S,
        max: SLOWEST_S,
        step: STEP_S,
        value: String(seconds),
        "aria-label": pace,
        oninput: changing((event) => choose(PREFIX + event.target.value)),
      }),
    pace && h("p.soft", pace),
  );
}
