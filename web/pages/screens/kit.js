// The printed pieces: getting them, checking that all are there, and replacing lost ones.

import { command, download, Fetched, url } from "../core/api.js";
import { app, changing, prefer, preferences, range, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { piece } from "../parts/board.js";
import { Errand, fold, message, oneOf, pending } from "../parts/controls.js";
import { cover, gameCards, games, shelf, stepOptions } from "../parts/games.js";
import { icon } from "../parts/icons.js";

const PAPERS = [
  { value: "a4", label: "A4" },
  { value: "letter", label: "Letter" },
];
const SPARE_COUNTS = [0, 1, 2, 6, 18];

function paperChoice() {
  return oneOf(t("kit.paper"), PAPERS, preferences.paper, (paper) => prefer({ paper }));
}

/** The one chosen on this phone, or else the one that the camera test recommended, or else the second. */
function edition(gameId) {
  return hasOneEdition(gameId) ? 1 : (preferences.edition ?? preferences.testedEdition ?? 2);
}

function hasOneEdition(gameId) {
  const game = games()?.find((each) => each.id === gameId);
  return game?.mats.every((mat) => mat.edition === 1);
}

function editionChoice(gameId) {
  if (hasOneEdition(gameId)) return false;
  const choices = [
    { value: 2, label: t("kit.edition.2") },
    { value: 1, label: t("kit.edition.1") },
  ];
  const tested = choices.find(({ value }) => value === preferences.testedEdition);
  const help = tested ? t("kit.edition.tested", { edition: tested.label }) : t("kit.edition.help");
  return oneOf(t("kit.edition"), choices, edition(gameId), (value) => prefer({ edition: value }), { help });
}

function pdf(order) {
  return download(url("kit"), { paper: preferences.paper, edition: edition(order.game), ...order });
}

/** A screen that first asks for the game. */
function forGame(path, title, gameId, content) {
  const game = games()?.find((each) => each.id === gameId);
  if (game)
    return { title, back: path, content: [h(".beside", cover(game), h("h2", game.title)), content(game)] };
  return {
    title,
    back: "ready",
    content: games() ? [h("h2.ask", t("kit.which-game")), gameCards(path)] : pending(shelf),
  };
}

/** One of a game's steps up. With null, it is all of them. */
class Level {
  constructor(step = null) {
    this.step = step;
    this.offersAll = step === null;
  }

  options(game) {
    return game.steps_up[this.step] ? stepOptions(game, game.steps_up[this.step]) : {};
  }

  choice(game, legend) {
    const steps = game.steps_up.map(({ label }, value) => ({ value, label }));
    const all = this.offersAll ? [{ value: null, label: t("kit.everything") }] : [];
    const choose = (step) => (this.step = step);
    return steps.length > 0 && oneOf(legend, [...all, ...steps], this.step, choose, { stacked: true });
  }
}

export function kitScreen(gameId) {
  const [errand, level] = [new Errand(), new Level()];
  let players = null;
  return () =>
    forGame("kit", t("kit.title"), gameId, (game) => {
      const counts = range(game.least, game.most).map((count) => ({ value: count, label: count }));
      const order = { game: game.id, players, options: level.options(game) };
      return [
        editionChoice(game.id),
        paperChoice(),
        oneOf(t("kit.players"), counts, players ?? game.most, (count) => (players = count)),
        game.steps_up.length > 0 && fold(t("kit.only-some"), level.choice(game, t("kit.what-for"))),
        h("p.soft", t("kit.test-first")),
        errand.button("button", t("kit.camera-test"), () =>
          pdf({ game: game.id, camera_test: true, edition: 2 }),
        ),
        errand.button("button.primary", t("kit.whole"), () => pdf(order)),
        errand.button("button", t("kit.images"), () => pdf({ ...order, images: true })),
      ];
    });
}

/** A piece above the id that is printed on it, since its copies look alike. */
function withId(gameId, shown) {
  const picture = piece(gameId, shown);
  picture.attributes = { loading: "lazy", ...picture.attributes };
  // An id begins with an English word for what the picture shows. The rest tells the copies apart.
  return h("span.with-id", picture, h("small", shown.face.replace(/^[a-z-]+\.?/, "")));
}

export function reprintScreen(gameId) {
  const [all, errand, level, chosen] = [new Fetched(), new Errand(), new Level(), new Set()];
  let spares = 0;
  const option = (selector, id, content) =>
    h(
      selector,
      { "aria-pressed": chosen.has(id), onclick: changing(() => chosen.delete(id) || chosen.add(id)) },
      content,
      chosen.has(id) && h("span.tick", icon("check")),
    );
  const content = (game, found) => {
    const mats = game.mats.filter((mat) => mat.edition === edition(game.id));
    const faces = [...mats.map((mat) => mat.id), ...found.map((shown) => shown.face)]
      .filter((id) => chosen.has(id))
      .concat(Array(spares).fill("back"));
    const counts = SPARE_COUNTS.map((count) => ({ value: count, label: count }));
    return [
      h("p", t("reprint.help")),
      h("a.button", { href: `#/deck/${game.id}` }, t("deck.title")),
      editionChoice(game.id),
      paperChoice(),
      fold(
        t("reprint.mats"),
        h(
          ".choices",
          mats.map((mat) => option("button.choice", mat.id, mat.label)),
        ),
        edition(game.id) === 2 && level.choice(game, t("reprint.mats-for")),
      ),
      game.spare_cards && oneOf(game.spare_cards, counts, spares, (count) => (spares = count)),
      h(
        ".choices",
        found.map((shown) => option("button.choice.pictured", shown.face, withId(game.id, shown))),
      ),
      faces.length > 0 && h(".dock", reprintButton(errand, game.id, faces, level.options(game))),
    ];
  };
  return () =>
    forGame("reprint", t("reprint.title"), gameId, (game) => {
      const found = all.get(url(["games", game.id, "pieces"]));
      return found ? content(game, found) : pending(all);
    });
}

export function deckScreen(gameId) {
  const [errand, level] = [new Errand(), new Level(0)];
  const running = ({ game, total, missing }) => [
    message(
      missing.length ? "🔍" : "🎉",
      missing.length ? t("deck.seen", { seen: total - missing.length, total }) : t("deck.complete"),
      h("progress", { max: total, value: total - missing.length, "aria-label": t("deck.title") }),
      missing.length > 0 && h("p", t("deck.help")),
    ),
    missing.length > 0 &&
      h(
        "section.card.stack",
        h("h2", t("deck.missing")),
        h(
          ".pieces",
          missing.map((shown) => withId(game, shown)),
        ),
      ),
    missing.length > 0 && missing.length < total && editionChoice(game),
    h(
      ".dock",
      h(
        ".buttons",
        missing.length > 0 &&
          missing.length < total &&
          reprintButton(
            errand,
            game,
            missing.map((shown) => shown.face),
          ),
        h("button", { onclick: () => command("check-deck", { game: null }) }, t("done")),
      ),
    ),
  ];
  return () => {
    const check = app.state.deck_check;
    if (check && check.game === gameId) return { title: t("deck.title"), back: "deck", content: running(check) };
    return forGame("deck", t("deck.title"), gameId, (game) => {
      if (app.state.camera === "none") return message("📷", t("deck.needs-camera"));
      const begin = () => command("check-deck", { game: game.id, options: level.options(game) });
      return [
        h("p", t("deck.help")),
        level.choice(game, t("deck.what-for")),
        h("button.primary", { onclick: begin }, t("deck.begin")),
      ];
    });
  };
}

function reprintButton(errand, game, faces, options = {}) {
  return errand.button("button.primary", t("reprint.download", { count: faces.length }), () =>
    pdf({ game, faces, options }),
  );
}
