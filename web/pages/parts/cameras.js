// Choosing among the table's cameras, and making a phone one.

import { Fetched, request, toast, url } from "../core/api.js";
import { app, redraw, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { oneOf } from "./controls.js";

export class CameraChoice {
  #list = new Fetched();
  #link = null;

  get list() {
    return this.#list.get(url(["camera", "choices"]), app.state.camera === "hand" ? "watching" : app.state.camera);
  }

  #post(path, body) {
    return request(url(["camera", path]), body).catch((error) => toast(error.message));
  }

  focusButton() {
    return this.list?.can_focus && h("button", { onclick: () => this.#post("focus", {}) }, t("aim.focus"));
  }

  /** It leads with the phone, which is the one camera that everybody owns. */
  section() {
    if (!this.list?.choices.length) return null;
    const { choices, chosen, status } = this.list;
    const choose = (id) => this.#post("choice", { id }).then(() => this.#list.again());
    const askLink = async () => {
      this.#link = await this.#post("link", {});
      redraw();
    };
    const values = choices.map(({ id, name }) => ({ value: id, label: name }));
    return [
      h(
        "section.card.stack",
        h("h2", t("aim.phone")),
        this.#link
          ? this.#steps()
          : [h("p.soft", t("aim.phone-help")), h("button", { onclick: askLink }, t("aim.phone-use"))],
      ),
      h("section.card", oneOf(t("aim.which"), values, chosen, choose, { help: status, stacked: true })),
    ];
  }

  #steps() {
    return [
      h("p", t("aim.warning")),
      h("p.soft", t("aim.warning-android")),
      h("p.soft", t("aim.warning-iphone")),
      h("a.button.primary", { href: this.#link.url }, t("aim.phone-go")),
      h("p.soft", t("aim.phone-other")),
      h(".message", h("img.qr", { src: this.#link.qr, alt: t("aim.phone-qr") })),
    ];
  }
}
