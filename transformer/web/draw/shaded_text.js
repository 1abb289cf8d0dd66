// One row of attention as a sentence: the more weight a token gets, the darker it is.

import { h } from "./dom.js";
import { box, plain, pressable, text, textWidth } from "./draw.js";
import { fixed, sum } from "./numbers.js";
import { described, spelled } from "./tokens.js";

const DEEPEST = 0.9;

/**
 * Each of `entries` is { token, weight, masked, role, choose }; `role` "q" or "k" outlines it.
 * `limit` is the weight of the deepest shade. Returns the marks, and the y at which they end.
 */
export function shadedText(entries, top, width, limit) {
  const widthsAt = (size) => entries.map(({ token }) => Math.max(32, textWidth(spelled(token), size) + 14));
  const size = [22, 17].find((one) => sum(widthsAt(one)) <= 1.7 * width) ?? 15;
  const tall = size + 14;
  let [x, y] = [0, top + 2];
  const marks = widthsAt(size).map((wide, index) => {
    const { token, weight, masked, role, choose } = entries[index];
    if (x > 0 && x + wide + 4 > width) [x, y] = [0, y + tall + 22];
    x += wide + 4;
    const [left, finite] = [x - wide - 2, Number.isFinite(weight)];
    const shade = finite ? DEEPEST * Math.min(1, weight / limit) : 1;
    const style = masked ? "masked" : finite ? "positive" : "no-number";
    return h(
      "g.shaded",
      { "data-tip": described(token), ...(choose && pressable(choose, described(token), role === "k")) },
      box(left, y, wide, tall, "ground", { rx: 6 }),
      box(left, y, wide, tall, `fades ${style}`, { rx: 6, "fill-opacity": masked ? 1 : shade.toFixed(3) }),
      role && box(left, y, wide, tall, `outline picked ${role}`, { rx: 6 }),
      text(left + wide / 2, y + tall / 2, plain(spelled(token)), `middle ${shade > 0.6 ? "inverse" : ""}`, {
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

/** The largest of some weights, as the end of their shades. A small one stays pale. */
export const deepest = (weights) => Math.max(0.1, ...weights.filter(Number.isFinite));
