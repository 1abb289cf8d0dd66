// One row of attention as a sentence: the more weight a token gets, the darker it is.

import { h } from "./dom.js";
import { arrowKeys, box, plain, pressable, text, textWidth } from "./draw.js";
import { fixed, sum } from "./numbers.js";
import { described, spelled } from "./tokens.js";

const DEEPEST = 0.9;
const MOST_WITH_NUMBERS = 64; // tokens

function shading({ weight, masked }, limit) {
  const finite = weight === null || Number.isFinite(weight);
  const shade = finite ? DEEPEST * Math.min(1, Math.abs(weight) / limit) : 1;
  const style = masked ? "masked" : !finite ? "no-number" : weight < 0 ? "negative" : "positive";
  return { style, opacity: masked ? 1 : shade.toFixed(3), ink: shade > 0.6 ? "inverse" : "" };
}

/**
 * Each of `entries` is { token, weight, masked, role, choose }; `role` "q" or "k" outlines it, and
 * `moves` marks the outline that choosing moves.
 * `limit` is the weight of the deepest shade. Returns the marks, and the y at which they end.
 */
export function shadedText(entries, top, width, limit) {
  if (entries.length > MOST_WITH_NUMBERS) return runningText(entries, top, width, limit);
  const widthsAt = (size) => entries.map(({ token }) => Math.max(32, textWidth(spelled(token), size) + 14));
  const size = [22, 17].find((one) => sum(widthsAt(one)) <= 1.7 * width) ?? 15;
  const tall = size + 14;
  let [x, y] = [0, top + 2];
  const marks = widthsAt(size).map((wide, index) => {
    const { token, weight, masked, role, choose } = entries[index];
    if (x > 0 && x + wide + 4 > width) [x, y] = [0, y + tall + 22];
    x += wide + 4;
    const [left, { style, opacity, ink }] = [x - wide - 2, shading(entries[index], limit)];
    return h(
      "g.shaded",
      { "data-tip": described(token), ...(choose && pressable(choose, described(token), role === "k")) },
      box(left, y, wide, tall, "ground", { rx: 6 }),
      box(left, y, wide, tall, `fades ${style}`, { rx: 6, "fill-opacity": opacity }),
      role && box(left, y, wide, tall, `outline picked ${role}`, { rx: 6 }),
      text(left + wide / 2, y + tall / 2, plain(spelled(token)), `middle ${ink}`, {
        style: `font-size:${size}px`,
      }),
      !masked &&
        text(
          left + wide / 2,
          y + tall + 10,
          fixed(weight),
          `middle number ${role === "k" ? "bold large" : "muted small"}`,
        ),
    );
  });
  return { marks, bottom: y + tall + 22 };
}

/**
 * A long text reads as a paragraph. Pointing gives a weight, and the arrow keys move the choice.
 * A weight may be negative, or null where none was measured.
 */
export function runningText(entries, top, width, limit) {
  const [size, tall] = [14, 21];
  // Words stand too close here for an estimate, since a notebook or a file may have a wider font.
  const ruler = document.createElement("canvas").getContext("2d");
  ruler.font = `${size}px ${getComputedStyle(document.querySelector(".lab")).fontFamily}`;
  let [x, y] = [0, top];
  const marks = entries.map((entry) => {
    const { token, weight, masked, role, choose } = entry;
    const wide = Math.min(width, ruler.measureText(spelled(token)).width + 8);
    if (x > 0 && x + wide > width) [x, y] = [0, y + tall + 2];
    x += wide;
    const { style, opacity, ink } = shading(entry, limit);
    const tip = `${described(token)}  ·  ${masked ? "▨ 0" : weight === null ? "–" : fixed(weight, 3)}`;
    return h(
      "g.shaded",
      { "data-tip": tip, onclick: choose || null, class: choose ? "pickable" : "" },
      box(x - wide, y, wide, tall, style, { rx: 3, "fill-opacity": opacity }),
      role && box(x - wide + 1, y, wide - 2, tall, `outline picked ${role}`, { rx: 3 }),
      text(x - wide / 2, y + tall / 2, plain(spelled(token)), `middle ${ink}`, {
        style: `font-size:${size}px`,
      }),
    );
  });
  const moved = entries.findIndex(({ moves }) => moves);
  const keys = moved >= 0 && {
    tabindex: 0,
    role: "application",
    "aria-label": described(entries[moved].token),
    onkeydown: arrowKeys([0, moved], [1, entries.length], (_, at) => entries[at].choose()),
  };
  return { marks: h("g", keys || {}, marks), bottom: y + tall + 6 };
}

/** The largest of some weights, as the end of their shades. A small one stays pale. */
export const deepest = (weights) => Math.max(0.1, ...weights.filter(Number.isFinite));
