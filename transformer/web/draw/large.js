// The large pieces of a first screen: its one sentence, tokens that wrap, and a few plain numbers.

import { isolated } from "./direction.js";
import { h } from "./dom.js";
import { box, plain, pressable, stage, text, textWidth } from "./draw.js";
import { fixed, sum } from "./numbers.js";
import { described, spelled } from "./tokens.js";

/** What this very picture says, and what to try. */
export const headline = (says, tryThis) =>
  h("p.conclusion.headline", h("strong", says), tryThis && h("span.try", " ", tryThis));

/** `content`, cut short if it is wider than `width`. */
export function clipped(content, width, size) {
  if (textWidth(content, size) <= width) return content;
  // No letter is less than half as wide as it is high, so more than these never fit.
  const letters = [...content].slice(0, Math.max(1, (2 * width) / size + 4));
  while (letters.length > 1 && textWidth(`${letters.join("")}…`, size) > width) letters.pop();
  return `${letters.join("")}…`;
}

/** A numbered step, larger than a `stage`. */
export const step = (x, y, number, words, width) =>
  h("g", { transform: `translate(${x} ${y}) scale(1.2)` }, stage(0, 0, number, words, width / 1.2));

/** A vector as a bold arrow. `colour` is "q" or "k". */
export function pointer(x1, y1, x2, y2, colour) {
  const turn = Math.atan2(y2 - y1, x2 - x1);
  const barb = (side) => `M${x2} ${y2}l${-13 * Math.cos(turn + side)} ${-13 * Math.sin(turn + side)}`;
  return h("path.wire.thick", { class: colour, d: `M${x1} ${y1}L${x2} ${y2}${barb(0.45)}${barb(-0.45)}` });
}

/**
 * Places for tokens from `top` down, in as many lines as they need; smaller if they are many.
 * Each gets at least `least` of a line, and room for its pinyin and gloss if `glossed`.
 */
export function wrapped(tokens, left, top, width, { largest = 20, least = 0, glossed } = {}) {
  const [above, below] = ["pinyin", "gloss"].map((help) =>
    glossed && tokens.some((one) => one[help]) ? 15 : 0,
  );
  const own = (token, size) => Math.max(size, textWidth(spelled(token), size)) + size * 0.8;
  const helps = (token) =>
    glossed ? [token.pinyin, token.gloss].map((help) => textWidth(help ?? "", 11)) : [];
  const slots = (size) => tokens.map((token) => Math.max(least, own(token, size), ...helps(token)) + 5);
  const size = [largest, 17].find((one) => one <= largest && sum(slots(one)) <= width) ?? 15;
  const tall = size + 16;
  let [x, y] = [0, top + above];
  const places = slots(size).map((slot, index) => {
    if (x > 0 && x + slot - 5 > width) [x, y] = [0, y + tall + 5 + above + below];
    x += slot;
    const place = { x: left + x - (slot + 5) / 2, y: y + tall / 2, width: own(tokens[index], size) };
    return { ...place, tall, size, glossed };
  });
  return { places, bottom: y + tall + below, right: left + x - 5 };
}

/** A token at a place from `wrapped`. `style` may be "first" or "second", for two sentences. */
export function word(token, { x, y, width, tall, size, glossed }, { name, chosen, choose, style = "" } = {}) {
  return h(
    "g.chip",
    {
      "data-lit": name,
      "data-points": name,
      "data-tip": described(token),
      ...(choose && pressable(choose, described(token), Boolean(chosen))),
      class: `${style} ${chosen ? "chosen" : ""}`,
    },
    box(x - width / 2, y - tall / 2, width, tall, "", { rx: 8 }),
    text(x, y, plain(spelled(token)), `middle ${token.unknown ? "unknown" : ""}`, {
      style: `font-size:${size}px`,
    }),
    glossed && token.pinyin && text(x, y - tall / 2 - 8, plain(token.pinyin), "middle gloss"),
    glossed && token.gloss && text(x, y + tall / 2 + 8, plain(isolated(token.gloss)), "middle gloss"),
  );
}

/** The first numbers of a vector, in cells centred on `y`. `limit` is the size of the deepest tint. */
export function firstNumbers(x, y, values, { cell = 54, tall = 34, limit = 2, style = "" } = {}) {
  const number = (value, index) => {
    const size = Math.abs(value);
    const look = !Number.isFinite(value) ? "no-number" : value < 0 ? "negative" : "positive";
    const tint = Number.isFinite(value) ? 0.04 + 0.4 * Math.min(1, size / limit) : 0.5;
    return [
      box(x + index * cell + 1, y - tall / 2, cell - 2, tall, `fades ${look}`, {
        rx: 4,
        "fill-opacity": tint,
      }),
      text(
        x + (index + 0.5) * cell,
        y,
        fixed(value, size < 10 ? 2 : size < 100 ? 1 : 0),
        `middle number ${cell < 50 ? "" : "big"} ${style}`,
      ),
    ];
  };
  return h("g.first-numbers", values.map(number), text(x + values.length * cell + 3, y, "…", "muted"));
}
