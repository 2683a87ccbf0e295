// Hints, and the best moves of a finished match.

import { command, Fetched, request, toast, url } from "../core/api.js";
import { app, preferences, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { openSheet } from "../core/sheet.js";
import { speakAtThisTable, wake } from "../core/voice.js";
import { fixes, seatZones, sharedZones } from "./board.js";
import { pending } from "./controls.js";
import { fillIn } from "./forms.js";
import { games } from "./games.js";
import { emoji } from "./icons.js";
import { avatar, isComputer } from "./players.js";

/** For that player, or for whoever's turn it is. */
export function helpButton(play, players, player = players[play.board.active_seat - 1]) {
  const { joined, finished } = app.state;
  if (!joined || finished || !play.gives_hints || !player || isComputer(player)) return null;
  const onclick = () => (play.hides_hands ? askForCards(play, player) : askAloud(play, player));
  return h("button.help", { onclick }, emoji("💡"), t("hint.ask", player));
}

function askAloud(play, { seat }) {
  speakAtThisTable();
  return command("hint", { match: play.id, seat });
}

/** Cards that are tapped here stay secret, so only this phone shows and says the answer. */
async function askForCards(play, player) {
  const address = url(["matches", play.id, "hint"], { seat: player.seat });
  const applies = () => app.state.play?.head === play.head;
  const form = await request(address).catch((error) => toast(error.message));
  const send = async ({ cards }, _letStand, refused) => {
    if (!cards.length) return askAloud(play, player);
    wake();
    const hint = await request(address, { cards }).catch((error) => toast(error.message) ?? refused(error));
    if (hint?.text) showHint(play, player, hint, applies);
    return false;
  };
  if (form) fillIn(play, form, applies, send);
}

function showHint(play, player, hint, applies) {
  wake(hint.text);
  const content = () => [
    h("section.prompt", { "data-kind": "notice", "data-code": "hint" }, h("p", hint.text), fixes(play.id, hint.fixes)),
    sharedZones(play.id, { ...hint.board, facts: [] }),
    seatZones(play.id, hint.board, player),
  ];
  openSheet(t("hint.title"), content, applies);
}

export function hasReview(gameId) {
  const game = games()?.find((each) => each.id === gameId);
  return !!game && game.computer_levels.length > 0 && !game.takes_presses;
}

export function reviewButton(id, players) {
  const fetched = new Fetched();
  const moment = (picture, title, found) =>
    h(".stack", h("h3", emoji(picture), " ", title), h("p", found.text), fixes(id, found.fixes));
  const card = ({ seat, best, better }) =>
    h(
      "section.card.seat.stack.review",
      { "data-colour": players[seat - 1].colour },
      h("h2.beside", avatar(players[seat - 1]), h("span.name", players[seat - 1].name)),
      best && moment("⭐", t("review.best"), best),
      better ? moment("💡", t("review.better"), better) : h("p.soft", t("review.none-better")),
    );
  const content = () => fetched.get(url(["matches", id, "review"]), preferences.language)?.map(card) ?? pending(fetched);
  return h("button", { onclick: () => openSheet(t("review.title"), content) }, emoji("⭐"), t("review.title"));
}
