// One sentence under BERT's mask and under GPT-2's, each beside the half of Figure 1 that it keeps.

import { h } from "../../web/draw/dom.js";
import { box, drawing, paragraph, plain, text } from "../../web/draw/draw.js";
import { headroom, legend, matrix } from "../../web/draw/matrix.js";
import { clamp } from "../../web/draw/numbers.js";
import { axis, widest } from "../../web/draw/tokens.js";

const PARTS = [
  [
    "bert",
    0,
    [
      ["encoder", "attends"],
      ["ffn", "ffn"],
    ],
  ],
  [
    "gpt2",
    68,
    [
      ["decoder", "attends"],
      ["cross", "attends"],
      ["ffn", "ffn"],
    ],
  ],
];

function figure(left, family, t) {
  return PARTS.map(([owner, offset, parts]) =>
    parts.map(([part, colour], level) => {
      const [x, y, kept] = [left + offset, 74 - 32 * level, owner === family && part !== "cross"];
      const lines = t(`map_${part}`).split("\n");
      return h(
        "g",
        { class: kept ? "" : "dropped" },
        box(x, y, 64, 28, `kind ${colour}`, { rx: 5 }),
        lines.map((words, i) =>
          text(x + 32, y + 14 + 11 * (i - (lines.length - 1) / 2), words, "middle tiny"),
        ),
      );
    }),
  );
}

export default function bothMasks({ panels }, _state, t) {
  const axes = panels.map(({ tokens, family }) =>
    ["q", "k"].map((role) => axis(tokens, family, { role: family + role })),
  );
  const margin = Math.max(...axes.map(([rows]) => widest(rows))) + 22;
  const longest = Math.max(...panels.map(({ tokens }) => tokens.length));
  const wide = clamp((500 - margin) / longest, 12, 36);
  const y = 112 + Math.max(...axes.map(([, columns]) => headroom(columns, wide)));
  const tall = clamp((440 - y) / longest, 12, wide);
  const [width, bottom] = [Math.max(546, margin + longest * wide + 46), y + longest * tall + 28];
  const panel = ({ family, name, stands_in, layer, head, weights, mask }, index) => {
    const [x, [title, about]] = [index * (width + 8), t(`half_${family}`)];
    const [rows, columns] = axes[index];
    return [
      box(x + 1, 1, width - 2, bottom, "zone", { rx: 10, "data-spot": family }),
      figure(x + 12, family, t),
      text(x + 160, 20, title, "bold large"),
      paragraph(x + 160, 42, about, 372),
      text(
        x + 160,
        92,
        plain(t(stands_in ? "stand_in" : "drawn_head", { name, layer, head })),
        stands_in ? "small warn" : "small",
      ),
      matrix({
        x: x + margin,
        y,
        data: weights,
        mask,
        cell: [wide, tall],
        rows,
        columns,
        title: t("weights"),
        name: title,
      }),
    ];
  };
  return drawing(
    {
      width: 2 * width + 8,
      height: bottom + 26,
      label: t("picture"),
      site: panels.map(({ family, layer, head }) => ({
        kind: family === "bert" ? "encoder" : "decoder",
        layer,
        head,
      })),
    },
    panels.map(panel),
    text(0, bottom + 16, t("axes"), "muted small"),
    legend(864, bottom + 16, { masked: t("masked") }),
  );
}
