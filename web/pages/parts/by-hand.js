// Playing with no camera: taps on the board, the next move under the thumb, and a button for every move.

import { Fetched, url } from "../core/api.js";
import { app, changing, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { piece } from "./board.js";
import { pending } from "./controls.js";
import { enter, enterQuickly, formButtons } from "./forms.js";
import { icon } from "./icons.js";
import { verdictOf } from "./prompts.js";

const forms = new Fetched();
let partly = { key: null, picked: [] };

function offered(play) {
  return forms.get(url("forms"), `${play.id} ${play.head}`);
}

export function movesOnOffer(play) {
  const all = offered(play);
  return all ? formButtons(all, (form) => enter(play, form), !forms.fresh) : pending(forms);
}

/**
 * What a table with no camera adds to its screen: `{buttons, dock, spots, onBoard, marks}`, or nothing.
 * While a question is open or a verdict holds play up, nothing is offered that would score on top of it.
 */
export function byHand(play) {
  const { joined, finished, camera } = app.state;
  const asks = play.prompts.some(
    (prompt) => prompt.kind === "question" || (verdictOf(play, prompt) && !play.live_seats.length),
  );
  if (!joined || finished || asks || !(play.by_hand || ["none", "lost"].includes(camera))) return {};
  const all = offered(play) ?? [];
  const spots = spotsOf(play, all);
  const next = all.find((form) => form.at_hand);
  return {
    buttons: h(
      "section.card.by-hand",
      h("h2.beside", icon("pen"), t("moves.what-happened")),
      movesOnOffer(play),
    ),
    dock: next && dock(play, next),
    // Those of the move before would point at the wrong pieces.
    spots: forms.fresh ? spots : undefined,
    onBoard: spots.size > 0 || !!next,
    marks: spots.size > 0,
  };
}

/** By "zone index", or "zone null" for a whole zone. */
function spotsOf(play, all) {
  const spots = new Map();
  for (const form of all) {
    for (const field of form.fields) {
      for (const choice of field.choices.filter((each) => each.spot)) {
        const key = `${choice.spot[0]} ${choice.spot[1]}`;
        const onclick = () => enterQuickly(play, form, field, [choice]);
        if (!spots.has(key)) spots.set(key, { onclick, "aria-label": `${form.title}: ${choice.label}` });
      }
    }
  }
  return spots;
}

function dock(play, form) {
  const [field] = form.fields;
  const disabled = !forms.fresh;
  const key = `${play.id} ${play.head} ${form.id}`;
  if (!field) {
    return h(".dock", h("button.primary", { key, disabled, onclick: () => enter(play, form) }, form.title));
  }
  if (partly.key !== key) partly = { key, picked: [] };
  const { picked } = partly;
  const pick = (choice) => {
    picked.push(choice);
    if (picked.length === field.most) enterQuickly(play, form, field, picked.splice(0));
  };
  const option = (choice) =>
    h(
      "button.choice",
      {
        key,
        class: { pictured: choice.face },
        disabled: disabled || (!field.repeats && picked.includes(choice)),
        onclick: changing(() => pick(choice)),
      },
      choice.face ? piece(play.id, choice) : choice.label,
    );
  const sofar = Array.from({ length: field.most }, (_, index) =>
    picked[index]?.face ? piece(play.id, picked[index]) : h(".slot", picked[index]?.label),
  );
  return h(
    "section.dock.at-hand",
    h(
      ".beside",
      h("b.grow", form.title, h("small", field.label)),
      h(".pieces", sofar),
      h(
        "button.round",
        { "aria-label": t("forms.again"), disabled: !picked.length, onclick: changing(() => picked.pop()) },
        icon("undo"),
      ),
    ),
    h(".choices.many", field.choices.map(option)),
  );
}
