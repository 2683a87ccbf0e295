// This phone's language.

import { request, url } from "./api.js";
import { app, prefer, preferences } from "./app.js";
import { reconnect } from "./stream.js";

export const LANGUAGES = [
  { value: "en", label: "English" },
  { value: "de", label: "Deutsch" },
];

export async function loadSentences() {
  app.page = await request(url("page"));
  document.documentElement.lang = preferences.language;
}

export async function switchLanguage(language) {
  prefer({ language });
  await loadSentences();
  reconnect();
}
