// A text in which each token has a label. A colour marks the kind, and the label stands in words.

import { tabulateTokens } from "../save/save_picture.js";
import { chance } from "./chance_bars.js";
import { h } from "./dom.js";
import { arrowKeys, box, plain, text, textWidth } from "./draw.js";
import { clipped } from "./large.js";
import { spelled } from "./tokens.js";

// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS = ["#e69f00", "#56b4e9", "#009e73", "#cc79a7", "#f0e442", "#0072b2", "#d55e00"];
const MOST_IN_FULL = 40; // tokens, beyond which the text runs on as a paragraph
const OUTSIDE = "O";

const kindOf = (name) => name.replace(/^[BIESLU]-/, "");

export const tabulateTags = (title, { tokens, names, best, chances }, t) =>
  tabulateTokens(title, tokens, {
    [t("top_label")]: best.map((number) => names[number]),
    [t("probability")]: chances,
  });

/** A piece for flow.js. `marked(index)` outlines a token, and `choose(index)` makes all pickable. */
export function taggedText({ tokens, names, best, chances }, width, { marked, chosen, choose, label }) {
  const kinds = [...new Set(names.map(kindOf))].filter((kind) => kind !== OUTSIDE);
  const runs = tokens.length > MOST_IN_FULL;
  const [size, tall, gap] = runs ? [14, 21, 1] : [18, 64, 5];
  let [x, y] = [1, 2];
  const marks = tokens.map((token, index) => {
    const [name, share] = [names[best[index]], chance(chances.at(index))];
    const [isTagged, tag] = [name !== OUTSIDE, clipped(name, 130, 12)];
    const spelling = clipped(spelled(token), width - 150, size);
    const [own, tagWidth] = [textWidth(spelling, size) + 7, textWidth(tag, 12) + 6];
    const wide = runs ? own + (isTagged ? tagWidth : 0) : Math.max(own, tagWidth, 42) + 6;
    if (x > 1 && x + wide > width - 1) [x, y] = [1, y + tall + gap + 1];
    const left = x;
    x += wide + gap;
    const colour = COLOURS[kinds.indexOf(kindOf(name)) % COLOURS.length];
    const middle = left + (runs ? own : wide) / 2;
    return h(
      "g.tagged",
      {
        "data-tip": `${spelled(token)}  ·  ${name} ${share}`,
        class: choose ? "pickable" : "",
        onclick: choose ? () => choose(index) : null,
      },
      isTagged
        ? box(left, y, wide, tall, "", { rx: 4, fill: colour, "fill-opacity": 0.38 })
        : box(left, y, wide, tall, runs ? "touch" : "ground", { rx: 4 }),
      marked(index) && box(left, y, wide, tall, "cursor", { rx: 4 }),
      text(middle, y + (runs ? tall / 2 : 16), plain(spelling), "middle", { style: `font-size:${size}px` }),
      runs
        ? isTagged && text(left + own + tagWidth / 2 - 2, y + tall / 2, plain(tag), "middle tiny bold")
        : [
            text(middle, y + 38, plain(tag), `middle small ${isTagged ? "bold" : "muted"}`),
            text(middle, y + 54, share, `middle tiny number ${isTagged ? "" : "muted"}`),
          ],
    );
  });
  const keys = choose && {
    tabindex: 0,
    role: "application",
    "aria-label": label,
    onkeydown: arrowKeys([0, chosen], [1, tokens.length], (_, at) => choose(at)),
  };
  return { marks: h("g", keys || {}, marks), width, height: y + tall + 3 };
}
