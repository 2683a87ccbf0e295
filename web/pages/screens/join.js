// Joining the table, and letting other phones join or watch.

import { command, Fetched, request, url } from "../core/api.js";
import { app, changing, go, redraw, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { confirmFirst } from "../core/sheet.js";
import { reconnect } from "../core/stream.js";
import { message, pending } from "../parts/controls.js";
import { emoji } from "../parts/icons.js";

const ASK_EVERY_MS = 500;

export function joinScreen(problem) {
  let code = "";
  let asking = false;
  let refusal = ["wrong-code", "too-many-tries"].includes(problem) ? t(`error.${problem}`) : "";

  const attempt = (work) => async (event) => {
    event.preventDefault();
    refusal = "";
    try {
      await work();
      reconnect();
    } catch (error) {
      refusal = error.message;
    }
    asking = false;
    redraw();
  };
  const typed = attempt(async () => {
    const { joined } = await request(url("join"), { code });
    if (!joined) go("");
  });
  const ask = attempt(async () => {
    asking = true;
    redraw();
    const { ticket } = await request(url("asks"), {});
    let outcome = "waiting";
    while (outcome === "waiting") {
      await new Promise((resolve) => setTimeout(resolve, ASK_EVERY_MS));
      ({ outcome } = await request(url(["asks", ticket]), {}));
    }
    if (outcome !== "admitted")
      throw new Error(outcome === "crowded" ? t("join.crowded") : t("join.expired"));
  });

  return () => {
    const { joined, buzzers, play, finished } = app.state;
    if (joined && location.hash.startsWith("#/join")) go("");
    const betweenGames = !play || finished;
    return {
      title: t("join.title"),
      content: [
        refusal && h("p.refusal", { role: "alert" }, refusal),
        h("section.card.beside", emoji("📱"), h("p.grow", t("join.scan"))),
        h("section.card.beside", emoji("💻"), h("p.grow", t("join.first"))),
        buzzers > 0 &&
          h(
            "section.card.stack",
            h(
              ".beside",
              { class: { beckoning: asking } },
              emoji("🔴"),
              h(
                "p.grow",
                { role: "status" },
                asking ? t("join.press-now") : betweenGames ? t("join.buzzer") : t("join.buzzer-later"),
              ),
            ),
            !asking && betweenGames && h("button.primary", { onclick: ask }, t("join.ask")),
          ),
        h(
          "form.card.stack",
          { onsubmit: typed },
          h("label.beside", { for: "code" }, emoji("🔑"), h("span.grow", t("join.type"))),
          h(
            ".beside",
            h("input.grow.code", {
              id: "code",
              autocomplete: "off",
              autocapitalize: "characters",
              spellcheck: "false",
              maxlength: 20,
              value: code,
              oninput: changing((event) => (code = event.target.value)),
            }),
            h("button", { disabled: !code.trim() }, t("tab.join")),
          ),
        ),
        /iPhone|iPad/.test(navigator.userAgent) && h("p.soft", t("join.iphone")),
      ],
    };
  };
}

export function inviteScreen(part) {
  const invitation = new Fetched();
  const toWatch = part === "watch";
  const renew = async () => {
    await command("renew-code");
    reconnect();
    invitation.again();
  };
  return () => {
    const found = invitation.get(url("invitation"));
    const shown = found && { ...found, ...(toWatch && found.watch) };
    return {
      title: toWatch ? t("invite.watch-title") : t("invite.title"),
      back: "more",
      content: !shown
        ? pending(invitation)
        : [
            message(
              null,
              toWatch ? t("invite.scan-to-watch") : t("invite.scan"),
              h("img.qr", { src: shown.qr, alt: t("invite.qr") }),
              h("p.soft", t("invite.or-type", shown)),
              h("b.code", shown.code.replace(/(.{4})(?=.)/g, "$1 ")),
              toWatch && h("p.soft", t("invite.watch-note")),
            ),
            h(
              "button",
              { onclick: () => confirmFirst(t("invite.renew"), t("invite.renew-sure"), renew) },
              t("invite.renew"),
            ),
          ],
    };
  };
}
