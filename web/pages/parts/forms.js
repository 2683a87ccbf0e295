// The game's own forms: answers to prompts, and moves entered by hand.

import { asSeen, command, toast } from "../core/api.js";
import { app, changing, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { closeSheet, openSheet } from "../core/sheet.js";
import { piece } from "./board.js";
import { icon } from "./icons.js";

export function answer(play, prompt, form) {
  const applies = () => app.state.play?.prompts.some((each) => each.id === prompt.id);
  fillIn(play, form, applies, (picks, _letStand, refused) =>
    command("answer", { prompt: prompt.id, action: form.id, picks }, refused),
  );
}

/** A new move must follow what this phone saw. A correction is about one entry, wherever the game is by now. */
export function enter(play, form, insteadOf = null) {
  const applies = () =>
    app.state.play?.id === play.id && (insteadOf !== null || app.state.play.head === play.head);
  fillIn(play, form, applies, (picks, letStand, refused) =>
    command(
      "enter",
      {
        ...asSeen(insteadOf === null ? play : app.state.play),
        form: form.id,
        picks,
        instead_of: insteadOf,
        let_stand: letStand,
      },
      refused,
    ),
  );
}

export function formButtons(forms, choose, disabled = false) {
  return h(
    ".buttons.forms",
    forms.map((form) => h("button", { disabled, onclick: () => choose(form) }, form.title)),
  );
}

function fillIn(play, form, applies, send) {
  const forced = (field) => (field.choices.length === 1 && field.least === 1 ? [field.choices[0].value] : []);
  const picks = Object.fromEntries(form.fields.map((field) => [field.name, forced(field)]));
  let refusal = null;

  const submit = async (letStand) => {
    const refused = (error) => {
      refusal = error;
      if (error.code === "stale") toast(error.message);
      else if (!form.fields.length) open();
    };
    if (await send(picks, letStand, refused)) closeSheet();
  };
  const pick = (field, picked) => {
    picks[field.name] = picked;
    refusal = null;
  };
  const complete = () => form.fields.every((field) => picks[field.name].length >= field.least);
  const open = () =>
    openSheet(
      form.title,
      () => [
        form.fields.map((field) =>
          picker(play.id, field, picks[field.name], (picked) => pick(field, picked)),
        ),
        h(
          ".dock",
          refusal && h("p.refusal", { role: "alert" }, refusal.message),
          refusal?.may_stand
            ? h("button", { onclick: () => submit(true) }, t("forms.let-stand"))
            : h(
                "button.primary",
                { disabled: !complete(), onclick: () => submit(false) },
                icon("check"),
                t("done"),
              ),
        ),
      ],
      applies,
    );

  if (form.fields.length) open();
  else submit(false);
}

function picker(owner, field, picked, set) {
  const repeats = field.repeats && field.most > 1;
  const tap = (value) => {
    if (!repeats && picked.includes(value)) set(picked.filter((each) => each !== value));
    else if (field.most === 1) set([value]);
    else if (picked.length < field.most) set([...picked, value]);
  };
  const look = (choice) => (choice.face ? piece(owner, choice) : choice.label);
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
  return h(
    "fieldset",
    h("legend", field.label, " ", h("small", howMany(field))),
    h(".choices", field.choices.map(option)),
    repeats && picked.length > 0 && h(".choices.tray", picked.map(taken)),
  );
}

function howMany({ least, most }) {
  if (least === 0) return t("forms.optional");
  if (most === 1) return "";
  return least === most ? t("forms.exactly", { number: least }) : t("forms.at-least", { number: least });
}
