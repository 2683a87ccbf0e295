// The printed pieces: getting them, checking that all are there, and replacing lost ones.

import { command, Fetched, url } from "../core/api.js";
import { app, changing, preferences, range, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { piece } from "../parts/board.js";
import { Errand, fold, message, oneOf, pending, toggle } from "../parts/controls.js";
import { cover, gameCards, games, mostPlayers, rememberKit, shelf, starterOptions, stepOptions } from "../parts/games.js";
import { icon } from "../parts/icons.js";
import { paperChoice, pdf } from "../parts/paper.js";

const WAYS = ["starter", "full", "stickers"];
const SPARE_COUNTS = [0, 1, 2, 6, 18];

/** The quickest first. */
function waysOf(game) {
  return WAYS.filter((way) => game.mats.some((mat) => mat.way === way));
}

function mainEdition(game) {
  return Math.max(...game.mats.map((mat) => mat.edition));
}

/** The way in which a kit is made, and what can be chosen about a full one. */
class Making {
  way = null;
  finish = { low_ink: false, round_labels: false };

  wayChoice(game, legend, way) {
    const ways = waysOf(game).map((value) => ({ value, label: t(`kit.way.${value}`) }));
    return ways.length > 1 && oneOf(legend, ways, way, (chosen) => (this.way = chosen), { stacked: true });
  }

  finishChoices() {
    const { finish } = this;
    return [
      toggle(t("kit.low-ink"), t("kit.low-ink.help"), finish.low_ink, (on) => (finish.low_ink = on)),
      toggle(t("kit.round"), t("kit.round.help"), finish.round_labels, (on) => (finish.round_labels = on)),
    ];
  }

  order(game, way, edition, level) {
    if (way === "starter") return { game: game.id, options: starterOptions(game) };
    const order = { game: game.id, options: level.options(game), stickers: way === "stickers" };
    return way === "full" ? { ...order, edition, ...(edition > 1 && this.finish) } : order;
  }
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
  const [errand, level, making, effort] = [new Errand(), new Level(), new Making(), new Fetched()];
  const needsLargeTags = preferences.testedEdition === 1;
  let [players, largeTags] = [null, needsLargeTags];
  return () =>
    forGame("kit", t("kit.title"), gameId, (game) => {
      const way = making.way ?? (needsLargeTags ? "full" : waysOf(game)[0]);
      const edition = largeTags ? 1 : mainEdition(game);
      const most = mostPlayers(game, { starter: way === "starter" });
      const count = Math.min(most, players ?? (way === "starter" ? 2 : most));
      const counts = range(game.least, most).map((value) => ({ value, label: value }));
      const order = { ...making.order(game, way, edition, level), players: count, paper: preferences.paper };
      const needs = effort.get(url(["kit", "effort"]), "", order);
      const whole = () => pdf(order).then(() => rememberKit(game.id, way === "starter"));
      return [
        making.wayChoice(game, t("kit.way"), way),
        h("p.soft", t(`kit.way.${way}.help`)),
        oneOf(t("kit.players"), counts, count, (chosen) => (players = chosen)),
        paperChoice(),
        way !== "starter" && level.choice(game, t("kit.what-for")),
        way === "full" && [
          needsLargeTags &&
            mainEdition(game) > 1 &&
            toggle(t("kit.large-tags"), t("kit.large-tags.help"), largeTags, (on) => (largeTags = on)),
          edition > 1 && making.finishChoices(),
        ],
        h(".card.effort", { "aria-live": "polite" }, needs && effort.fresh ? h("p", needs.text) : pending(effort)),
        errand.button("button.primary", t("kit.whole"), whole),
        h("p.soft", t("kit.answer-cards.help")),
        errand.button("button", t("kit.answer-cards"), () => pdf({ game: game.id, answer_cards: true })),
        fold(
          t("kit.more"),
          errand.button("button", t("kit.stand"), () => pdf({ game: game.id, stand: true })),
          errand.button("button", t("kit.camera-test"), () => pdf({ game: game.id, camera_test: true })),
          way === "full" && errand.button("button", t("kit.images"), () => pdf({ ...order, images: true })),
        ),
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
  const [seenKit, making] = [new Fetched(), new Making()];
  let spares = 0;
  const option = (selector, id, content) =>
    h(
      selector,
      { "aria-pressed": chosen.has(id), onclick: changing(() => chosen.delete(id) || chosen.add(id)) },
      content,
      chosen.has(id) && h("span.tick", icon("check")),
    );
  const content = (game, found, seen) => {
    const isStarter = preferences.starterKits.includes(game.id) && seen.edition !== 1;
    const way = making.way ?? (seen.stickers ? "stickers" : isStarter ? "starter" : "full");
    const edition = (way === "full" && seen.edition) || mainEdition(game);
    const mats = game.mats.filter((mat) => mat.way === way && mat.edition === edition);
    const hasSpares = way === "full" && game.spare_cards;
    const faces = [...mats.map((mat) => mat.id), ...found.map((shown) => shown.face)]
      .filter((id) => chosen.has(id))
      .concat(Array(hasSpares ? spares : 0).fill("back"));
    const counts = SPARE_COUNTS.map((count) => ({ value: count, label: count }));
    return [
      h("p", t("reprint.help")),
      !seen.edition && app.state.camera !== "none" && h("p.soft", t("reprint.show-one")),
      h("a.button", { href: `#/deck/${game.id}` }, t("deck.title")),
      making.wayChoice(game, t("reprint.way"), way),
      paperChoice(),
      way === "full" && edition > 1 && making.finishChoices(),
      fold(
        t("reprint.mats"),
        h(
          ".choices",
          mats.map((mat) => option("button.choice", mat.id, mat.label)),
        ),
        way !== "starter" && edition > 1 && level.choice(game, t("reprint.mats-for")),
      ),
      hasSpares && oneOf(game.spare_cards, counts, spares, (count) => (spares = count)),
      h(
        ".choices",
        found.map((shown) => option("button.choice.pictured", shown.face, withId(game.id, shown))),
      ),
      faces.length > 0 && h(".dock", reprintButton(errand, faces, making.order(game, way, edition, level))),
    ];
  };
  return () =>
    forGame("reprint", t("reprint.title"), gameId, (game) => {
      const found = all.get(url(["games", game.id, "pieces"]));
      // The camera's state changes when a hand lays a piece down.
      const seen = seenKit.get(url(["games", game.id, "seen-kit"]), app.state.camera);
      return found && seen ? content(game, found, seen) : pending(all, seenKit);
    });
}

export function deckScreen(gameId) {
  const [errand, level] = [new Errand(), new Level(0)];
  let [stickers, starter] = [false, preferences.starterKits.includes(gameId)];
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
    h(
      ".dock",
      h(
        ".buttons",
        missing.length > 0 &&
          missing.length < total &&
          reprintButton(
            errand,
            missing.map((shown) => shown.face),
            starter ? { game, options: { starter } } : { game, stickers: stickers || null },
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
      const kit = starter ? { options: { starter } } : { options: level.options(game), stickers };
      const begin = () => command("check-deck", { game: game.id, ...kit });
      return [
        h("p", t("deck.help")),
        waysOf(game).includes("starter") && toggle(t("kit.way.starter"), null, starter, (on) => (starter = on)),
        !starter && level.choice(game, t("deck.what-for")),
        !starter &&
          waysOf(game).includes("stickers") &&
          toggle(t("deck.stickers"), t("deck.stickers.help"), stickers, (on) => (stickers = on)),
        h("button.primary", { onclick: begin }, t("deck.begin")),
      ];
    });
  };
}

function reprintButton(errand, faces, order) {
  return errand.button("button.primary", t("reprint.download", { count: faces.length }), () => pdf({ ...order, faces }));
}
