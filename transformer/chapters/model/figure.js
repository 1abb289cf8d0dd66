// The paper's Figure 1 at the size of a projector, with a followed token's real facts in each part.

import { go } from "../../web/address/link.js";
import { h } from "../../web/draw/dom.js";
import { box, drawing, plain, pressable, text, textWidth } from "../../web/draw/draw.js";
import { grouped } from "../../web/draw/grouped.js";
import { clipped, word } from "../../web/draw/large.js";
import { percent } from "../../web/draw/numbers.js";
import { spelled } from "../../web/draw/tokens.js";
import { colourOf, kindOf, title } from "./stops.js";

const [TALL, PITCH, HEADER, CHIP] = [46, 58, 26, 34];

// Two stops may share a block of the figure.
const blockOf = (stop) => ({ positions: "embedding", linear: "softmax" })[kindOf(stop)] ?? kindOf(stop);

/** A stack's blocks from the bottom up: those of the layer that the token is in, or else the last. */
function blocksOf(stops, side, now) {
  const mine = stops.map((stop, index) => ({ ...stop, index })).filter((stop) => stop.side === side);
  const layers = Math.max(...mine.map((stop) => stop.layer));
  const layer = (stops[now].side === side && stops[now].layer) || layers;
  const shown = mine.filter((stop) => !stop.layer || stop.layer === layer);
  return { side, layer, layers, blocks: [...grouped(shown, blockOf).values()] };
}

function fact(stop, t) {
  const [best] = stop.list;
  if (best) return t(`fact_${stop.lists}`, { token: spelled(best.token), share: percent(best.value) });
  if (["embedding", "pooling"].includes(blockOf(stop)))
    return t("fact_embedding", { count: stop.vector.shape[0] });
  return blockOf(stop) === "ffn" ? t("fact_alone") : "";
}

export function figure({ tokens, stops, followed }, now, width, t) {
  const stacks = [...new Set(stops.map((stop) => stop.side))].map((side) => blocksOf(stops, side, now));
  const narrow = width < 520;
  const gap = narrow ? 26 : 64;
  const wide = Math.min(420, (width - 16 - gap * (stacks.length - 1)) / stacks.length);
  const [name, note] = narrow && stacks.length > 1 ? [13, 12] : [17, 16];
  const best = stops.at(-1).part === "softmax" && stops.at(-1).list[0];
  const floor = stacks.at(-1).blocks.length * PITCH + HEADER + CHIP + 22; // under the lowest block
  const middle = (column) => width / 2 + (column - (stacks.length - 1) / 2) * (wide + gap);
  const top = (level, above) => floor - TALL - level * PITCH - (level ? 6 : 0) - (above ? HEADER + 4 : 0);
  const sized = (size) => ({ style: `font-size:${size}px` });
  const chip = (token, x, y, chosen) => {
    const place = { x, y, width: textWidth(spelled(token), 20) + 24, tall: CHIP, size: 20 };
    return word(token, place, { chosen });
  };

  const stack = ({ side, layer, layers, blocks }, column) => {
    const x = middle(column);
    const inner = blocks.filter(([stop]) => stop.layer).length;
    const roof = top(inner) - HEADER - 2;
    const ends = blocks.length > inner + 1;
    const block = (group, level) => {
      const [stop, y] = [group.at(-1), top(level, level > inner)];
      const here = group.some(({ index }) => index === now);
      const line = (content, down, size, style) =>
        text(x, y + down, plain(clipped(content, wide - 8, size)), `middle ${style}`, sized(size));
      return h(
        "g.station",
        pressable(() => go({ stop: (stop.list.length ? stop : group[0]).index + 1 }), title(stop, t), here),
        box(x - wide / 2, y, wide, TALL, colourOf(group[0]), { rx: 8 }),
        line(t(`block_${blockOf(stop)}`), 13, name, "bold"),
        line(fact(stop, t), 33, note, ""),
      );
    };
    const wire = (from, to) => h("path.wire.winner.arrow", { d: `M${x} ${from}V${to}` });
    const token = tokens[side][followed[side]];
    const tops = blocks.map((_, level) => top(level, level > inner));
    return [
      box(x - wide / 2 - 7, roof, wide + 14, top(0) - 8 - roof, "zone kind", { rx: 12 }),
      text(x - wide / 2 + 2, roof + 14, t(`stack_${side}`), "bold", sized(note)),
      text(
        x + wide / 2 - 2,
        roof + 14,
        t(narrow ? "layer_short" : "layer_of", { layer, layers }),
        "end",
        sized(note - 1),
      ),
      tops.map((y, level) => wire(level ? tops[level - 1] : floor + 14, y + TALL + 3)),
      blocks.map(block),
      chip(token, x, floor + 14 + CHIP / 2, column === 0),
      !narrow &&
        text(
          x - textWidth(spelled(token), 20) / 2 - 22,
          floor + 14 + CHIP / 2,
          t(column ? "written_last" : "goes_in"),
          "end muted large",
        ),
      ends &&
        best && [
          wire(tops.at(-1), CHIP + 4),
          chip(best.token, x, CHIP / 2 + 1, true),
          !narrow &&
            text(
              x - textWidth(spelled(best.token), 20) / 2 - 22,
              CHIP / 2 + 1,
              t("comes_out"),
              "end muted large",
            ),
        ],
      // The encoder's output goes over to the decoder's cross-attention.
      column === 0 &&
        stacks.length > 1 &&
        h("path.wire.winner.arrow", {
          d: `M${x} ${tops.at(-1)}V${roof - 16}H${width / 2}V${top(2) + TALL / 2}H${middle(1) - wide / 2 - 3}`,
        }),
    ];
  };
  return drawing(
    { width, fits: width, height: floor + CHIP + 17, label: t("picture"), spot: "way" },
    stacks.map(stack),
  );
}
