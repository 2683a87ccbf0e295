// The game's own forms: answers to prompts, and moves entered by hand.

import { asSeen, command, toast } from "../core/api.js";
import { app, changing, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { closeSheet, openSheet } from "../core/sheet.js";
import { piece } from "./board.js";
import { icon } from "./icons.js";
import { sendCorrection } from "./misfits.js";

// With more choices than this, their pictures are drawn smaller.
const MANY = 5;

export function answer(play, prompt, form, given = null) {
  const applies = () => app.state.play?.prompts.some((each) => each.id === prompt.id);
  const send = (picks, _letStand, refused) => command("answer", { prompt: prompt.id, action: form.id, picks }, refused);
  fillIn(play, form, applies, send, given);
}

/** A new move must follow what this phone saw. A correction is about one entry, wherever the game is by now. */
export function enter(play, form, insteadOf = null, given = null) {
  const applies = () =>
    app.state.play?.id === play.id && (insteadOf !== null || app.state.play.head === play.head);
  const send = (picks, letStand, refused) => {
    const move = { form: form.id, picks, instead_of: insteadOf, let_stand: letStand };
    if (insteadOf !== null) return sendCorrection("enter", move, refused);
    return command("enter", { ...asSeen(play), ...move }, refused);
  };
  fillIn(play, form, applies, send, given);
}

/** Some choices of one field are made already. It asks only for what they leave open, and needs no "Done". */
export function enterQuickly(play, form, field, choices) {
  const implied = choices.flatMap((choice) => Object.entries(choice.implies));
  const given = Object.fromEntries(implied.map(([name, value]) => [name, [value]]));
  enter(play, form, null, { ...given, [field.name]: choices.map((choice) => choice.value) });
}

export function formButtons(forms, choose, disabled = false) {
  return h(
    ".buttons.forms",
    forms.map((form) => h("button", { disabled, onclick: () => choose(form) }, form.title)),
  );
}

export function fillIn(play, form, applies, send, given = null) {
  const forced = (field) => (field.choices.length === 1 && field.least === 1 ? [field.choices[0].value] : []);
  const picks = { ...Object.fromEntries(form.fields.map((field) => [field.name, forced(field)])), ...given };
  const isFull = (field) => picks[field.name].length === field.most;
  const asked = form.fields.filter((field) => !(given && isFull(field)));
  const lacking = () => asked.find((field) => picks[field.name].length < field.least);
  let refusal = null;

  const submit = async (letStand) => {
    const refused = (error) => {
      refusal = error;
      if (error.code === "stale") toast(error.message);
      else if (!asked.length) open();
    };
    if (await send(picks, letStand, refused)) closeSheet();
  };
  const pick = (field, picked) => {
    picks[field.name] = picked;
    refusal = null;
    if (given && asked.every(isFull)) submit(false);
  };
  const settled = (field) =>
    h(
      ".beside",
      h("b", field.label),
      field.choices
        .filter((choice) => picks[field.name].includes(choice.value))
        .map((choice) => (choice.face ? piece(play.id, choice) : choice.label)),
    );
  const mainButton = () => {
    if (refusal?.may_stand) return h("button", { onclick: () => submit(true) }, t("forms.let-stand"));
    const next = lacking();
    if (!next) return h("button.primary", { onclick: () => submit(false) }, icon("check"), t("done"));
    // On a small screen that field may be out of sight.
    const show = () => document.querySelectorAll("dialog fieldset")[asked.indexOf(next)].scrollIntoView();
    return h("button.lacking", { onclick: show }, t("forms.still", { field: next.label }), icon("down"));
  };
  const open = () =>
    openSheet(
      form.title,
      () => [
        form.fields.filter((field) => !asked.includes(field)).map(settled),
        asked.map((field) => picker(play, field, picks[field.name], (picked) => pick(field, picked))),
        h(".dock", refusal && h("p.refusal", { role: "alert" }, refusal.message), mainButton()),
      ],
      applies,
    );

  if (asked.length) open();
  else submit(false);
}

function picker(play, field, picked, set) {
  const repeats = field.repeats && field.most > 1;
  const tap = (value) => {
    if (!repeats && picked.includes(value)) set(picked.filter((each) => each !== value));
    else if (field.most === 1) set([value]);
    else if (picked.length < field.most) set([...picked, value]);
  };
  const look = (choice) => (choice.face ? piece(play.id, choice) : choice.label);
  const option = (choice) => {
    const times = picked.filter((value) => value === choice.value).length;
    const order = repeats ? `${times}×` : picked.indexOf(choice.value) + 1;
    return h(
      "button.choice",
      {
        class: { pictured: choice.face },
        "aria-pressed": times > 0,
        onclick: changing(() => tap(choice.value)),
      },
      look(choice),
      times > 0 && h("span.tick", { "aria-hidden": true }, field.most === 1 ? icon("check") : order),
    );
  };
  const taken = (value, index) => {
    const choice = field.choices.find((each) => each.value === value);
    return h(
      "button.choice",
      {
        class: { pictured: choice.face },
        "aria-label": t("forms.remove", { piece: choice.label }),
        onclick: changing(() => set(picked.filter((_, at) => at !== index))),
      },
      look(choice),
      h("span.tick", icon("close")),
    );
  };
  const place = ([title, choices], _, all) =>
    h(
      "div",
      all.length > 1 && h(".zone-title", title),
      h(".choices", { class: { many: field.choices.length > MANY } }, choices.map(option)),
    );
  return h(
    "fieldset",
    h("legend", field.label, " ", h("small", howMany(field))),
    h(".places", [...byPlace(play, field.choices)].map(place)),
    repeats && picked.length > 0 && h(".choices.tray", picked.map(taken)),
  );
}

/** Pieces that look alike are told apart by where they lie. A choice in words needs no such title. */
function byPlace({ board, players }, choices) {
  const places = new Map();
  for (const choice of choices) {
    const zone = choice.face && board.zones.find((each) => each.name === choice.spot?.[0]);
    const title = zone ? [players[zone.seat - 1]?.name, zone.title].filter(Boolean).join(": ") : "";
    places.set(title, [...(places.get(title) ?? []), choice]);
  }
  return places;
}

function howMany({ least, most }) {
  if (least === 0) return t("forms.optional");
  if (most === 1) return "";
  return least === most ? t("forms.exactly", { number: least }) : t("forms.at-least", { number: least });
}
