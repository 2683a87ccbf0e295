// The printed pieces: getting them, checking that all are there, and replacing lost ones.

import { command, download, Fetched, url } from "../core/api.js";
import { app, changing, prefer, preferences, range, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { piece, pieces } from "../parts/board.js";
import { Errand, fold, message, oneOf, pending } from "../parts/controls.js";
import { cover, defaults, gameCards, games, optionControl, shelf, stepOptions } from "../parts/games.js";
import { icon } from "../parts/icons.js";

const PAPERS = [
  { value: "a4", label: "A4" },
  { value: "letter", label: "Letter" },
];

function paperChoice() {
  return oneOf(t("kit.paper"), PAPERS, preferences.paper, (paper) => prefer({ paper }));
}

function pdf(order) {
  return download(url("kit"), { paper: preferences.paper, ...order });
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

export function kitScreen(gameId) {
  const errand = new Errand();
  let step = null;
  let players = null;
  return () =>
    forGame("kit", t("kit.title"), gameId, (game) => {
      const counts = range(game.least, game.most).map((count) => ({ value: count, label: count }));
      const steps = [
        { value: null, label: t("kit.everything") },
        ...game.steps_up.map(({ label }, value) => ({ value, label })),
      ];
      const options = step === null ? {} : stepOptions(game, game.steps_up[step]);
      return [
        paperChoice(),
        oneOf(t("kit.players"), counts, players ?? game.most, (count) => (players = count)),
        game.steps_up.length > 0 &&
          fold(
            t("kit.only-some"),
            oneOf(t("kit.what-for"), steps, step, (chosen) => (step = chosen), { stacked: true }),
          ),
        h("p.soft", t("kit.test-first")),
        errand.button("button", t("kit.camera-test"), () => pdf({ game: game.id, camera_test: true })),
        errand.button("button.primary", t("kit.whole"), () => pdf({ game: game.id, players, options })),
      ];
    });
}

export function reprintScreen(gameId) {
  const [all, errand, chosen] = [new Fetched(), new Errand(), new Set()];
  return () =>
    forGame("reprint", t("reprint.title"), gameId, (game) => {
      const found = all.get(url(["games", game.id, "pieces"]));
      const option = (shown) => {
        const picked = chosen.has(shown.face);
        const picture = piece(game.id, shown);
        picture.attributes = { loading: "lazy", ...picture.attributes };
        return h(
          "button.choice.pictured",
          {
            "aria-pressed": picked,
            onclick: changing(() => chosen.delete(shown.face) || chosen.add(shown.face)),
          },
          picture,
          picked && h("span.tick", icon("check")),
        );
      };
      return !found
        ? pending(all)
        : [
            h("p", t("reprint.help")),
            h("a.button", { href: `#/deck/${game.id}` }, t("deck.title")),
            paperChoice(),
            h(".choices", found.map(option)),
            chosen.size > 0 && h(".dock", reprintButton(errand, game.id, [...chosen])),
          ];
    });
}

export function deckScreen(gameId) {
  const errand = new Errand();
  let options = null;
  const running = ({ game, total, missing }) => [
    message(
      missing.length ? "🔍" : "🎉",
      missing.length ? t("deck.seen", { seen: total - missing.length, total }) : t("deck.complete"),
      h("progress", { max: total, value: total - missing.length, "aria-label": t("deck.title") }),
      missing.length > 0 && h("p", t("deck.help")),
    ),
    missing.length > 0 && h("section.card.stack", h("h2", t("deck.missing")), pieces(game, missing)),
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
    if (check) return { title: t("deck.title"), back: "ready", content: running(check) };
    return forGame("deck", t("deck.title"), gameId, (game) => {
      options ??= defaults(game);
      return [
        h("p", t("deck.help")),
        game.options.filter((option) => option.prominent).map((option) => optionControl(option, options)),
        h(
          "button.primary",
          { onclick: () => command("check-deck", { game: game.id, options }) },
          t("deck.begin"),
        ),
      ];
    });
  };
}

function reprintButton(errand, game, faces) {
  return errand.button("button.primary", t("reprint.download", { count: faces.length }), () =>
    pdf({ game, faces }),
  );
}
