// Rotary positions: one pair of dimensions of q and of k, turned by where their tokens stand.

import { slider } from "../../web/controls/widgets.js";
import { availableWidth } from "../../web/draw/available_width.js";
import { h } from "../../web/draw/dom.js";
import { box, drawing, line, text } from "../../web/draw/draw.js";
import { headline, pointer } from "../../web/draw/large.js";
import { fixed, range } from "../../web/draw/numbers.js";
import { tabulate } from "../../web/save/save_picture.js";

const [LAST_PLACE, FURTHEST] = [20, 16]; // as in page/state/parameters.py
const SIZE = 300;

export function turning({ q, k, speed }, state, t) {
  const { width, narrow } = availableWidth();
  const [atKey, atQuery] = [state.place, state.place + state.shift];
  const score = (distance) => {
    const [a, b] = [q.at(atKey + distance).list, k.at(atKey).list];
    return a[0] * b[0] + a[1] * b[1];
  };
  const distances = range(FURTHEST).map((n) => n + 1);
  const [cx, cy, radius] = [narrow ? width / 2 : SIZE / 2 + 20, SIZE / 2, 108];
  const hand = (vector, name) => {
    const [a, b] = vector.list;
    const out = name === "q" ? 1.22 : 1 / Math.hypot(a, b) + 0.22; // the names keep clear of the rim
    return [
      pointer(cx, cy, cx + radius * a, cy - radius * b, name),
      text(cx + radius * a * out, cy - radius * b * out, name, `middle huge bold ${name}`),
    ];
  };
  const [left, top] = narrow ? [0, SIZE + 6] : [SIZE + 70, 0];
  const wide = width - left;
  const [pitch, zero] = [wide / FURTHEST, top + 190];
  const bar = (distance, index) => {
    const [x, size] = [left + pitch * index, 80 * score(distance)];
    const chosen = distance === state.shift;
    return [
      box(x + 2, zero - Math.max(size, 0), pitch - 4, Math.abs(size), chosen ? "positive" : "before", {
        rx: 2,
        "data-tip": fixed(score(distance)),
      }),
      text(x + pitch / 2, zero + 82, String(distance), `middle ${chosen ? "bold" : "muted"}`),
    ];
  };
  tabulate("q·k", () => ({
    columns: [t("distance"), "q·k"],
    rows: distances.map((distance) => [distance, score(distance)]),
  }));
  const values = { query: atQuery, key: atKey, distance: state.shift, score: fixed(score(state.shift)) };
  return [
    headline(t("turning_says", values), t("turning_try")),
    h(
      "div.controls.turns",
      slider({ name: "place", label: t("move_both"), values: range(LAST_PLACE + 1) }, state),
      slider({ name: "shift", label: t("distance"), values: distances }, state),
    ),
    drawing(
      { width, fits: width, height: top + SIZE, label: t("turning"), spot: "turning" },
      h("circle.zone", { cx, cy, r: radius }),
      line(cx - radius, cy, cx + radius, cy, "rule"),
      line(cx, cy - radius, cx, cy + radius, "rule"),
      hand(k.at(atKey), "k"),
      hand(q.at(atQuery), "q"),
      text(
        left,
        top + 24,
        [h("tspan.q", "q"), "·", h("tspan.k", "k"), ` = ${values.score}`],
        "huge bold score",
      ),
      text(left, top + 54, t("turns_by", { degrees: fixed(speed, 0) }), narrow ? "muted" : "large muted"),
      text(left, top + 92, t("by_distance"), "large bold"),
      line(left, zero, width, zero, "rule"),
      distances.map(bar),
      text(left + wide / 2, top + SIZE - 9, t("distance"), "middle muted"),
    ),
  ];
}
