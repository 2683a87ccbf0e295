// How players look, and the sheet that edits one.

import { command } from "../core/api.js";
import { app, changing, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { closeSheet, confirmFirst, openSheet } from "../core/sheet.js";
import { fold, oneOf } from "./controls.js";

const FACES = new Map(
  Object.entries({
    fox: "🦊",
    frog: "🐸",
    panda: "🐼",
    lion: "🦁",
    owl: "🦉",
    rabbit: "🐰",
    cat: "🐱",
    dog: "🐶",
    pig: "🐷",
    penguin: "🐧",
    turtle: "🐢",
    unicorn: "🦄",
  }),
);
const HEAD_STARTS_MS = [0, 100, 250, 500, 1000];

/** A match's players with their seats. Guests get an animal and a colour that nobody else has. */
export function seated(players) {
  const spare = (all, key) => all.filter((each) => !players.some((player) => player[key] === each));
  const animals = spare(app.page.animals, "animal");
  const colours = spare(app.page.colours, "colour");
  return players.map((player, index) => ({
    ...player,
    seat: index + 1,
    animal: FACES.has(player.animal) ? player.animal : animals.shift(),
    colour: app.page.colours.includes(player.colour) ? player.colour : colours.shift(),
  }));
}

export function animalOf(player) {
  return FACES.get(player.animal) ?? "🙂";
}

export function avatar(player) {
  return player && h("span.avatar", { "data-colour": player.colour, "aria-hidden": true }, animalOf(player));
}

/** Without a player, a new one is made. `done` gets the id once it is saved or deleted. */
export function editPlayer(player, others, done) {
  const unused = (all, key) => all.find((each) => !others.some((other) => other[key] === each)) ?? all[0];
  const draft = {
    id: crypto.getRandomValues(new Uint32Array(2)).join("-"),
    name: "",
    animal: unused(app.page.animals, "animal"),
    colour: unused(app.page.colours, "colour"),
    head_start_ms: 0,
    ...player,
  };
  let refusal = "";
  const save = async (event) => {
    event.preventDefault();
    if (
      !(await command(
        "save-player",
        { ...draft, name: draft.name.trim() },
        (error) => (refusal = error.message),
      ))
    )
      return;
    closeSheet();
    done(draft.id);
  };
  const remove = () =>
    confirmFirst(t("players.delete"), t("players.delete-sure", player), () =>
      command("delete-player", { id: player.id }).then(() => done(player.id)),
    );
  const swatch = (key, value, content, label) =>
    h(
      "button.swatch",
      {
        type: "button",
        "aria-label": label,
        "aria-pressed": draft[key] === value,
        "data-colour": key === "colour" ? value : null,
        onclick: changing(() => (draft[key] = value)),
      },
      content,
    );
  const headStarts = HEAD_STARTS_MS.map((ms) => ({
    value: ms,
    label: ms ? t("ms", { ms }) : t("players.no-head-start"),
  }));

  openSheet(player ? t("players.edit") : t("players.new"), () =>
    h(
      "form.stack",
      { onsubmit: save },
      h(
        ".beside.large",
        avatar(draft),
        h("input.grow", {
          "aria-label": t("players.name"),
          placeholder: t("players.name"),
          maxlength: 20,
          autocomplete: "off",
          autofocus: !player,
          value: draft.name,
          oninput: changing((event) => (draft.name = event.target.value)),
        }),
      ),
      h(
        "fieldset",
        h("legend", t("players.animal")),
        h(
          ".swatches",
          app.page.animals.map((animal) =>
            swatch("animal", animal, FACES.get(animal), t(`animal.${animal}`)),
          ),
        ),
      ),
      h(
        "fieldset",
        h("legend", t("players.colour")),
        h(
          ".swatches.colours",
          app.page.colours.map((colour) =>
            swatch("colour", colour, t(`colour.${colour}`), t(`colour.${colour}`)),
          ),
        ),
      ),
      fold(
        t("players.head-start"),
        oneOf(
          t("players.head-start-help"),
          headStarts,
          draft.head_start_ms,
          (ms) => (draft.head_start_ms = ms),
        ),
      ),
      h(
        ".dock",
        refusal && h("p.refusal", { role: "alert" }, refusal),
        h(
          ".buttons",
          player && h("button", { type: "button", onclick: remove }, t("players.delete")),
          h("button.primary", { disabled: !draft.name.trim() }, t("save")),
        ),
      ),
    ),
  );
}
