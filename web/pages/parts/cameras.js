// Setting the camera up: making a phone one, seeing what it sees, and choosing among the table's own.

import { Fetched, request, toast, url } from "../core/api.js";
import { app, preferences, redraw, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { outlines, verdict } from "./aiming.js";
import { Errand, pending } from "./controls.js";
import { dropDown } from "./drop-down.js";
import { matPlan } from "./mat-plan.js";
import { pdf } from "./paper.js";
import { standDrawing } from "./stand.js";

const AIM_EVERY_MS = 500;
const AIM_RETRY_MS = 3000;

export function hasCamera() {
  return !["none", "lost"].includes(app.state.camera);
}

/** Make one for each visit to a screen. */
export class CameraSetup {
  #list = new Fetched();
  #aim = new Fetched();
  #rules = new Fetched();
  #errand = new Errand();
  #look = 0;
  #timer = null;
  #link = null;

  get list() {
    return this.#list.get(url(["camera", "choices"]), app.state.camera === "hand" ? "watching" : app.state.camera);
  }

  #post(path, body) {
    return request(url(["camera", path]), body).catch((error) => toast(error.message));
  }

  /** The latest picture and its judgement, or null. `wanted` may name the game, players and options. */
  aim(wanted) {
    if (!hasCamera() || app.state.camera === "starting") return null;
    const aim = this.#aim.get(url("aim", wanted), this.#look);
    // Only a drawn screen asks for the next picture, so leaving it, or a slow table, stops the asking.
    if ((this.#aim.fresh || this.#aim.error) && this.#timer === null) {
      const again = () => {
        [this.#timer, this.#look] = [null, this.#look + 1];
        if (!document.hidden) redraw();
      };
      this.#timer = setTimeout(again, this.#aim.error ? AIM_RETRY_MS : AIM_EVERY_MS);
    }
    // For the print screen. It is not stored, so no verdict outlasts the picture that it is about.
    if (aim) preferences.testedEdition = aim.edition;
    return aim?.jpeg ? aim : null;
  }

  viewfinder(aim) {
    if (!aim) return this.#aim.error ? pending(this.#aim) : h("p.soft", { role: "status" }, t("state.starting"));
    const picture = h("img", { src: `data:image/jpeg;base64,${aim.jpeg}`, alt: t("aim.picture") });
    return h(".viewfinder", picture, outlines(aim.outlines));
  }

  findings(aim) {
    return aim && [verdict(aim.advice), aim.edition && h("p", t(`aim.edition.${aim.edition}`))];
  }

  /** Where the phone goes, and for a game also the mats. `wanted` is as for `aim`. */
  placing({ game, ...wanted }) {
    const chapters = game ? this.#rules.get(url(["games", game, "rules"], wanted)) : null;
    const rule = chapters?.[0].rules.find(({ mats }) => mats.length);
    const fromAbove = rule && !rule.side_plan;
    return h(
      ".stack",
      fromAbove ? h("p", t("rules.from-above")) : standDrawing(),
      rule && h("figure", matPlan(rule.side_plan ?? rule), h("figcaption", t("first.lay-mats"))),
      rule?.side_plan && this.#errand.button("button.slim", t("kit.stand"), () => pdf({ game, stand: true })),
    );
  }

  /** Whether a phone is still to be invited: no camera works, or one that is no phone sees no mat. */
  wantsPhone(aim) {
    const seesMats = aim?.outlines.some(({ kind }) => kind === "mat");
    return !!this.list?.choices.length && (!hasCamera() || (this.list.chosen !== "phone" && !seesMats));
  }

  /** The one scan that makes a phone the camera. */
  phoneCode() {
    if (!this.list?.choices.length) return null;
    if (this.#link === null) {
      this.#link = false;
      this.#post("link", {}).then((link) => (this.#link = link || false)).then(redraw);
    }
    return (
      this.#link &&
      h(
        "section.card.stack.camera-code",
        h("h2", t("aim.phone")),
        h("img.qr", { src: this.#link.qr, alt: t("aim.phone-qr") }),
        h("p.soft", t("aim.warning")),
        h("a.button.slim", { href: this.#link.url }, t("aim.phone-use")),
      )
    );
  }

  controls() {
    if (!this.list?.choices.length) return null;
    const { choices, chosen, status, can_focus: canFocus } = this.list;
    const choose = (id) => this.#post("choice", { id }).then(() => this.#list.again());
    const values = choices.map(({ id, name }) => ({ value: id, label: name }));
    return [
      canFocus && h("button", { onclick: () => this.#post("focus", {}) }, t("aim.focus")),
      dropDown(t("aim.which"), values, chosen, choose),
      h("p.soft", status),
    ];
  }
}
