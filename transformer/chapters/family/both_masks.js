// One sentence under BERT's mask and under GPT-2's, each beside the half of Figure 1 that it keeps.

import { availableWidth } from "../../web/draw/available_width.js";
import { h } from "../../web/draw/dom.js";
import { box, drawing, text } from "../../web/draw/draw.js";
import { flow, moved, stack, wordsPiece } from "../../web/draw/flow.js";
import { legend, matrixPiece } from "../../web/draw/matrix.js";
import { clamp } from "../../web/draw/numbers.js";
import { partName, widened, withOthers } from "../../web/draw/others.js";
import { axis, isPart } from "../../web/draw/tokens.js";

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
  const { width, narrow } = availableWidth();
  const half = narrow ? width : (width - 8) / 2;
  const panel = ({ family, name, stands_in: standsIn, layer, head, tokens, ...drawn }) => {
    const { weights, mask } = widened(drawn);
    const [title, about] = t(`half_${family}`);
    const [rows, columns] = [tokens, withOthers(tokens, t)].map((some, side) =>
      axis(some, family, { role: family + "qk"[side] }),
    );
    const room = half - 172;
    const words = stack(
      [
        wordsPiece(title, room, "bold large"),
        wordsPiece(about, room),
        wordsPiece(
          t(standsIn ? "stand_in" : "drawn_head", { name, layer, head }),
          room,
          standsIn ? "small warn" : "small",
        ),
        isPart(tokens) && wordsPiece(partName(tokens, t), room),
      ],
      6,
    );
    const cells = { data: weights, mask, rows, columns, title: t("weights"), name: title };
    const grid = matrixPiece({ ...cells, width: half - 24, most: [36, clamp(270 / tokens.length, 14, 36)] });
    const top = Math.max(112, words.height + 20);
    const [wide, height] = [Math.max(half, grid.width + 24), top + grid.height + 6];
    const marks = [
      box(1, 1, wide - 2, height - 2, "zone", { rx: 10, "data-spot": family }),
      figure(12, family, t),
      moved(160, 12, words.marks),
      moved((wide - grid.width) / 2, top, grid.marks),
    ];
    return { marks, width: wide, height };
  };
  const key = { marks: legend(14, 8, { masked: t("masked") }), width: 260, height: 16 };
  const foot = flow([wordsPiece(t("axes"), 220), key], width, { lineGap: 4 });
  const all = stack([flow(panels.map(panel), width, { gap: 8, lineGap: 8 }), foot], 8);
  const site = panels.map(({ family, layer, head }) => ({
    kind: family === "bert" ? "encoder" : "decoder",
    layer,
    head,
  }));
  return drawing({ width: all.width, fits: width, height: all.height, label: t("picture"), site }, all.marks);
}
