// This phone's language. Until somebody chooses one, the table picks it from the browser's.

import { request, url } from "./api.js";
import { app, prefer, preferences } from "./app.js";
import { reconnect } from "./stream.js";

/** As choices for `oneOf`. */
export function languages() {
  return Object.entries(app.page.languages).map(([value, label]) => ({ value, label }));
}

export async function loadSentences() {
  app.page = await request(url("page"));
  document.documentElement.lang = preferences.language = app.page.language;
}

export async function switchLanguage(language) {
  prefer({ language });
  await loadSentences();
  reconnect();
}
