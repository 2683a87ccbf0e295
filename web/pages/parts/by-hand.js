// Playing with no camera: taps on the board, the next move under the thumb, and a button for every move.

import { Fetched, url } from "../core/api.js";
import { app, changing, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { piece } from "./board.js";
import { pending } from "./controls.js";
import { answer, enter, enterQuickly, formButtons } from "./forms.js";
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

export function isByHand(play) {
  const { joined, finished, camera } = app.state;
  return joined && !finished && (play.by_hand || ["none", "lost"].includes(camera));
}

/**
 * What a table with no camera adds to its screen: `{buttons, dock, spots, onBoard, marks}`, or nothing.
 * While a question is open or a verdict holds play up, nothing is offered that would score on top of it.
 */
export function byHand(play) {
  const awaited = play.prompts.find((prompt) => prompt.kind === "step" && prompt.urgent);
  if (!isByHand(play)) return {};
  if (awaited) return { dock: answerAtHand(play, awaited), onBoard: true };
  const asks = play.prompts.some(
    (prompt) => prompt.kind === "question" || (verdictOf(play, prompt) && !play.live_seats.length),
  );
  if (asks) return {};
  const all = offered(play) ?? [];
  const spots = spotsOf(play, all);
  const next = all.find((form) => form.at_hand);
  return {
    buttons: h(
      "section.card.by-hand",
      h("h2.beside", icon("pen"), t("moves.what-happened")),
      movesOnOffer(play),
    ),
    dock: next && moveAtHand(play, next),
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

function moveAtHand(play, form) {
  const send = (field, picked) => (field ? enterQuickly(play, form, field, picked) : enter(play, form));
  return dock(play, form, `${play.id} ${play.head} ${form.id}`, send, !forms.fresh);
}

/** While the computer waits for something, that takes the place of the moves. */
function answerAtHand(play, prompt) {
  const form = prompt.actions.find((action) => action.at_hand);
  const send = (field, picked) => answer(play, prompt, form, field && { [field.name]: picked.map(({ value }) => value) });
  return form && dock(play, form, prompt.id, send, false);
}

function dock(play, form, key, send, disabled) {
  const [field] = form.fields;
  if (!field) return h(".dock", h("button.primary", { key, disabled, onclick: () => send(null) }, form.title));
  if (partly.key !== key) partly = { key, picked: [] };
  const { picked } = partly;
  const pick = (choice) => {
    picked.push(choice);
    if (picked.length === field.most) send(field, picked.splice(0));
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
