// How players look, and the sheet that edits one.

import { command, url } from "../core/api.js";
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
    robot: "🤖",
  }),
);
const HEAD_STARTS_MS = [0, 100, 250, 500, 1000];
// The table counts code points, of which one emoji may have ten.
const [LONGEST_NAME, MOST_CODE_POINTS] = [20, 40];

/** A match's players with their seats. Guests, and the later of two alike, get an animal and a colour of their own. */
export function seated(players) {
  const distinct = (all, key) => {
    const chosen = players.map((player) => player[key]);
    const spare = all.filter((each) => !chosen.includes(each));
    return chosen.map((each, index) => (all.includes(each) && chosen.indexOf(each) === index ? each : spare.shift()));
  };
  const [animals, colours] = [distinct(app.page.animals, "animal"), distinct(app.page.colours, "colour")];
  return players.map((player, index) => ({
    ...player,
    seat: index + 1,
    animal: isComputer(player) ? player.animal : animals[index],
    colour: colours[index],
  }));
}

export function isComputer(player) {
  return player.animal === "robot";
}

export function animalOf(player) {
  return FACES.get(player.animal) ?? "🙂";
}

export function avatar(player) {
  return player && h("span.avatar", { "data-colour": player.colour, "aria-hidden": true }, animalOf(player));
}

export function savedPlayers(fetched) {
  return fetched.get(url("players"), app.state.stored);
}

/** Cut between whole characters, never inside an emoji. */
function shortened(name) {
  const parts = Intl.Segmenter ? [...new Intl.Segmenter().segment(name)].map(({ segment }) => segment) : [...name];
  const kept = parts.slice(0, LONGEST_NAME);
  while ([...kept.join("")].length > MOST_CODE_POINTS) kept.pop();
  return kept.join("");
}

/**
 * Without a player, a new one is made. `saved` is the Fetched list, which other phones may change meanwhile:
 * the sheet follows it, apart from what is changed here. `done` gets the id once it is saved.
 */
export function editPlayer(player, saved, done = () => {}) {
  const id = player?.id ?? crypto.getRandomValues(new Uint32Array(2)).join("-");
  const changes = {};
  const others = () => (savedPlayers(saved) ?? []).filter((each) => each.id !== id);
  const unused = (all, key) => {
    const uses = (value) => others().filter((other) => other[key] === value).length;
    return all.reduce((rarest, each) => (uses(each) < uses(rarest) ? each : rarest));
  };
  const was = () => player && savedPlayers(saved)?.find((each) => each.id === id);
  const current = () => ({
    id,
    name: "",
    animal: unused(app.page.animals, "animal"),
    colour: unused(app.page.colours, "colour"),
    head_start_ms: 0,
    ...was(),
    ...changes,
  });
  let refusal = "";
  const save = async (event) => {
    event.preventDefault();
    const fields = { ...current(), name: current().name.trim(), was: was() };
    if (!(await command("save-player", fields, (error) => (refusal = error.message)))) return;
    closeSheet();
    done(id);
  };
  const remove = () =>
    confirmFirst(t("players.delete"), t("players.delete-sure", was()), () => command("delete-player", { id }), was);
  const isFree = (animal) => !others().some((other) => other.animal === animal);
  const isTaken = (animal) => !isFree(animal) && animal !== was()?.animal && app.page.animals.some(isFree);
  const swatch = (key, value, content, label) =>
    h(
      "button.swatch",
      {
        type: "button",
        "aria-label": label,
        "aria-pressed": current()[key] === value,
        "data-colour": key === "colour" ? value : null,
        disabled: key === "animal" && isTaken(value),
        onclick: changing(() => (changes[key] = value)),
      },
      content,
    );
  const headStarts = HEAD_STARTS_MS.map((ms) => ({
    value: ms,
    label: ms ? t("ms", { ms }) : t("players.no-head-start"),
  }));

  const form = (draft) => {
    const twin = others().find((other) => other.animal === draft.animal && other.colour === draft.colour);
    return h(
      "form.stack",
      { onsubmit: save },
      h(
        ".beside.large",
        avatar(draft),
        h("input.grow", {
          "aria-label": t("players.name"),
          placeholder: t("players.name"),
          autocomplete: "off",
          autofocus: !player,
          value: draft.name,
          oninput: changing((event) => (changes.name = shortened(event.target.value))),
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
          (ms) => (changes.head_start_ms = ms),
        ),
      ),
      h(
        ".dock",
        (refusal || twin) && h("p.refusal", { role: "alert" }, refusal || t("players.twin", twin)),
        h(
          ".buttons",
          player && h("button", { type: "button", onclick: remove }, t("players.delete")),
          h("button.primary", { disabled: !draft.name.trim() }, t("save")),
        ),
      ),
    );
  };
  const title = player ? t("players.edit") : t("players.new");
  openSheet(title, () => form(current()), player ? was : undefined);
}
