// Aiming the camera.

import { app, range, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { CameraSetup, hasCamera } from "../parts/cameras.js";
import { fold, message } from "../parts/controls.js";
import { dropDown } from "../parts/drop-down.js";
import { games, mostPlayers, usualOptions } from "../parts/games.js";

export function aimScreen() {
  const camera = new CameraSetup();
  const chosen = { game: null, players: null };
  return () => {
    const game = games()?.find(({ id }) => id === chosen.game);
    const wanted = { ...chosen, options: game && JSON.stringify(usualOptions(game)) };
    const aim = camera.aim(wanted);
    const playing = app.state.play && !app.state.finished;
    const invite = camera.wantsPhone(aim) && camera.phoneCode();
    const impossible = !hasCamera() && camera.list?.choices.length === 0;
    const seen = h(
      ".aiming",
      camera.viewfinder(aim),
      h(".stack", camera.findings(aim), aim && !playing && gameChoice(chosen, game), aim && h("p.soft", t("aim.help"))),
    );
    return {
      title: t("aim.title"),
      back: "ready",
      content: [
        impossible && message("📷", t("aim.needs-camera")),
        hasCamera() && seen,
        (invite || game) && h(".aiming", invite, camera.placing(wanted)),
        camera.controls(),
        !invite && camera.list?.choices.length > 0 && fold(t("aim.other-phone"), camera.phoneCode()),
      ],
    };
  };
}

/** So that the table can name a mat that is missing. */
function gameChoice(chosen, game) {
  const choose = (id) => Object.assign(chosen, { game: id, players: id && Math.max(2, games().find((each) => each.id === id).least) });
  const titles = [{ value: null, label: t("aim.any-game") }, ...(games() ?? []).map(({ id, title }) => ({ value: id, label: title }))];
  const counts = game && range(game.least, mostPlayers(game, usualOptions(game))).map((value) => ({ value, label: value }));
  return h(
    ".beside",
    dropDown(t("aim.check-mats"), titles, chosen.game, choose),
    game && dropDown(t("aim.players"), counts, chosen.players, (players) => (chosen.players = players)),
  );
}
