// Shrinks what does not fit, after each drawing. It measures, since fonts differ in width by a quarter.

const STEP = 0.04;
const SMALLEST_ZOOM = 0.5;
// A word that is still too long ends in dots.
const SMALLEST_NAME_PX = 9;

/** For screens that should not scroll. It shrinks from `scale` on, and returns the scale that it reached. */
export function fitScreen(root, scale, { smallest, tv }) {
  const overflows = () =>
    [document.documentElement, root.querySelector("main")].some((each) => each.scrollHeight > each.clientHeight + 1);
  let [reached, zoom] = [scale, 1];
  root.style.setProperty("--scale", reached);
  root.style.setProperty("--zoom", zoom);
  while (reached - STEP > smallest - 0.01 && overflows()) root.style.setProperty("--scale", (reached -= STEP));
  // Nobody can scroll a TV, so smaller words are better than a row that is cut off.
  while (tv && zoom > SMALLEST_ZOOM && overflows()) root.style.setProperty("--zoom", (zoom -= STEP));
  return reached;
}

export function fitNames(root) {
  const names = [...root.querySelectorAll(":is(.score, .place-card) .name")];
  for (const name of names) name.style.fontSize = "";
  for (const name of names.filter((each) => each.scrollWidth > each.clientWidth)) {
    const px = (parseFloat(getComputedStyle(name).fontSize) * (name.clientWidth - 1)) / (name.scrollWidth + 1);
    name.style.fontSize = `${Math.max(SMALLEST_NAME_PX, Math.floor(px * 2) / 2)}px`;
  }
}
