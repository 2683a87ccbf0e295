// How the mats lie on the table, and where the camera phone stands.

import { app, t } from "../core/app.js";
import { h } from "../core/dom.js";

const MARGIN_MM = 12;
const PHONE_MM = { width: 150, height: 30 };
// Half the width of the drawn wedge of sight, for each mm ahead of the phone.
const WEDGE = 1.1;

/** `camera` is where a phone at the table's end stands; without it the camera hangs above. */
export function matPlan({ mats, camera }, players = []) {
  const phone = camera && { x: camera[0], y: camera[1], turned_deg: 0, ...PHONE_MM };
  const reach = (axis) =>
    [...mats, ...(phone ? [phone] : [])].flatMap((mat) => {
      const upright = mat.turned_deg % 180 === 0;
      const half = ((axis === "x") === upright ? mat.width : mat.height) / 2 + MARGIN_MM;
      return [mat[axis] - half, mat[axis] + half];
    });
  const [left, top] = ["x", "y"].map((axis) => Math.min(...reach(axis)));
  const size = [Math.max(...reach("x")) - left, Math.max(...reach("y")) - top];
  const sheet = ({ label, seat, x, y, turned_deg: turned, width, height }) =>
    h(
      "g",
      {
        transform: `translate(${x} ${y})`,
        "data-colour": seat && (players[seat - 1]?.colour ?? app.page.colours[seat - 1]),
      },
      h("rect", { x: -width / 2, y: -height / 2, width, height, rx: 14, transform: `rotate(${turned})` }),
      seat && h("text.number", { y: -28 }, seat),
      h("text", { y: seat ? 45 : 0 }, label),
    );
  return h(
    "svg.mats",
    { viewBox: [left, top, ...size].join(" "), role: "img", "aria-label": t("rules.mats") },
    phone && phoneOnBox(phone, mats),
    mats.map(sheet),
  );
}

function phoneOnBox({ x, y, width, height }, mats) {
  const nearEdge = (mat) => mat.y + (mat.turned_deg % 180 === 0 ? mat.height : mat.width) / 2;
  const gap = y - Math.max(...mats.map(nearEdge));
  return h(
    "g.camera",
    { transform: `translate(${x} ${y})` },
    h("path", { d: `M0 0L${-WEDGE * gap} ${-gap}H${WEDGE * gap}Z` }),
    h("rect", { x: -width / 2, y: -height / 2, width, height, rx: 10 }),
    h("text", { y: -0.65 * gap }, `${Math.round(gap / 10)} cm`),
  );
}
