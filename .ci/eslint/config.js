// Run by scripts/lint-js. Paths are from the project's root.

import { readFileSync } from "node:fs";
import js from "@eslint/js";
import globals from "globals";

const unchecked = readFileSync(new URL("unchecked.txt", import.meta.url), "utf8")
  .split("\n")
  .filter((line) => line && !line.startsWith("#"));

export default [
  { ignores: [".*/", "build/", ...unchecked] },
  js.configs.recommended,
  {
    // The pages run on iOS 15.4, which knows nothing newer.
    languageOptions: { ecmaVersion: 2022, globals: globals.browser },
    rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" },
  },
];
