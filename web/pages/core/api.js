// Requests to the table.

import { app, preferences, redraw, t } from "./app.js";
import { holdTaps } from "./taps.js";

const COMMAND_MS = 10_000;
const TOAST_MS = 6000;

/** A URL under /api in this phone's language. Parts of the path are escaped. */
export function url(parts, query = {}) {
  const given = Object.entries({ ...query, lang: preferences.language }).filter(([, value]) => value != null);
  return `/api/${[parts].flat().map(encodeURIComponent).join("/")}?${new URLSearchParams(given)}`;
}

async function send(address, body, signal) {
  const post = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: body instanceof Blob ? body : JSON.stringify(body),
  };
  const response = await fetch(address, { ...post, signal }).catch(() => null);
  if (response?.ok) return response;
  const refusal = await response?.json().catch(() => null);
  throw Object.assign(new Error(refusal?.error ?? (app.page ? t("error.unreachable") : "")), refusal);
}

/** Rejects with an Error whose message is a sentence for the user. */
export async function request(address, body, signal) {
  return (await send(address, body, signal)).json();
}

export async function download(address, body) {
  const response = await send(address, body);
  const link = document.createElement("a");
  link.download = /filename="?([^";]+)/.exec(response.headers.get("Content-Disposition"))[1];
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

let acting = false;

/** Resolves to whether it was done. Until then, and for a moment more, the page takes no taps. */
export async function command(name, fields = {}, refused = (error) => toast(error.message)) {
  if (acting) return false;
  acting = true;
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), COMMAND_MS);
  const sent = request(url("commands"), { do: name, ...fields }, patience.signal);
  holdTaps(sent).then(() => (acting = false));
  try {
    await sent;
    return true;
  } catch (error) {
    refused(error);
    return false;
  } finally {
    clearTimeout(timer);
    redraw();
  }
}

/** What a change must name, so that it is refused if the game has moved on. */
export function asSeen(play) {
  return { match: play.id, head: play.head };
}

/** Fetched data for a screen. `get` fetches when the address or the version changes, and redraws then. */
export class Fetched {
  data = null;
  error = null;
  fresh = false;
  #asked = null;

  get(address, version = "", body = undefined) {
    const asked = `${address} ${version} ${JSON.stringify(body)}`;
    if (asked !== this.#asked) {
      this.#asked = asked;
      this.fresh = false;
      const arrive = (outcome) => {
        if (asked === this.#asked) Object.assign(this, outcome);
        redraw();
      };
      request(address, body).then(
        (data) => arrive({ data, error: null, fresh: true }),
        (error) => arrive({ data: null, error }),
      );
    }
    return this.data;
  }

  again() {
    this.#asked = this.error = null;
    redraw();
  }
}

let toastTimer;

export function toast(text) {
  const element = document.getElementById("toast");
  element.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.textContent = ""), TOAST_MS);
}
