// The paper's decoder layer, beside the same with some of today's changes made.

import { half } from "../../web/draw/amounts.js";
import { h } from "../../web/draw/dom.js";
import { arrow, box, drawing, text } from "../../web/draw/draw.js";
import { tabulate } from "../../web/save/save_picture.js";

const [TOP, BOTTOM, PITCH, TALL] = [34, 268, 32, 22];

/** From the input up: each is [its words, its colour, the changes that touch it]. */
function parts(has) {
  const norm = [has("rms") ? "rms" : "layer_norm", "norm", ["prenorm", "rms"]];
  const attention = `${has("grouped") ? "grouped" : "heads"}${has("rotary") ? "_rotary" : ""}`;
  const wrapped = (sublayer) => (has("prenorm") ? [norm, sublayer, ["add"]] : [sublayer, ["add"], norm]);
  return [
    [has("rotary") ? "embedding" : "positions", has("rotary") ? "embeds" : "places", ["rotary"]],
    ...wrapped([attention, "attends", ["rotary", "grouped"]]),
    ...wrapped([has("swiglu") ? "swiglu" : "relu", "ffn", ["swiglu"]]),
  ];
}

function block(x, wide, title, made, lit, t) {
  const y = (index) => BOTTOM - 12 - index * PITCH;
  const all = parts((name) => made.includes(name));
  const part = ([name, colour, changes], index) => {
    if (name === "add") {
      const from = y(index < 4 ? 0.5 : 3.5);
      return [
        h("path.wire", { d: `M${x} ${from}h${wide / 2 + 9}V${y(index)}H${x + 9}` }),
        h("circle.blank.kind", { cx: x, cy: y(index), r: 9 }),
        text(x, y(index), "+", "middle bold"),
      ];
    }
    return [
      box(x - wide / 2, y(index) - TALL / 2, wide, TALL, `${colour} kind`, { rx: 5 }),
      changes.includes(lit) && box(x - wide / 2, y(index) - TALL / 2, wide, TALL, "cursor accent", { rx: 5 }),
      text(x, y(index), t(`part_${name}`), `middle ${wide < 170 ? "tiny" : "small"}`),
    ];
  };
  return [text(x, 12, title, "middle bold large"), arrow(x, y(0), x, TOP), all.map(part)];
}

/** `made` are the changes made so far, and `lit` the one to point at. */
export function blocks(made, lit, isWhole, t) {
  const width = half();
  const wide = width / 2 - 26;
  const title = isWhole ? t("llama") : t("changed", { count: made.length });
  const [before, after] = [[], made].map((some) =>
    parts((name) => some.includes(name)).map(([name]) => (name === "add" ? "+" : t(`part_${name}`))),
  );
  tabulate(t("picture"), () => ({
    columns: ["", t("paper"), title],
    rows: before.map((name, index) => [index + 1, name, after[index]]),
  }));
  return drawing(
    { width, fits: width, height: BOTTOM + 4, label: t("picture") },
    block(width / 4 - 6, wide, t("paper"), [], lit, t),
    block((3 * width) / 4 - 6, wide, title, made, lit, t),
  );
}
