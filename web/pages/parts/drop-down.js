// One of several, where there is room for a single line only.

import { redraw } from "../core/app.js";
import { h } from "../core/dom.js";

/** Each choice is {value, label}. */
export function dropDown(label, choices, chosen, choose) {
  const onchange = async (event) => {
    await choose(choices[event.target.selectedIndex].value);
    redraw();
  };
  const option = (choice) => h("option", { selected: choice.value === chosen }, choice.label);
  return h("label.drop-down", h("small", label), h("select", { onchange }, choices.map(option)));
}
