// The cache of several replies to one text: reserved whole, and handed out in blocks.

import { availableWidth } from "../../web/draw/available_width.js";
import { h } from "../../web/draw/dom.js";
import { box, drawing, paragraph, text } from "../../web/draw/draw.js";
import { flow, keyPiece, stack } from "../../web/draw/flow.js";
import { headline } from "../../web/draw/large.js";
import { range, sum } from "../../web/draw/numbers.js";
import { inBytes } from "../../web/draw/units.js";
import { remark, tabulate } from "../../web/save/save_picture.js";

const LOOKS = ["negative pale", "positive pale", "ground", "tile"];
const [TALL, THINNEST] = [18, 4];

export default function paged({ replies, prompt, reserved, block, row_bytes }, _state, t) {
  const { width, narrow } = availableWidth();
  const count = replies.length;
  const blocks = new Set(replies.flatMap((reply) => reply.blocks)).size;
  const slots = { whole: count * reserved, paged: blocks * block };
  const tokens = sum(replies.map(({ rows }) => rows));
  const copied = block * sum(replies.map((reply) => reply.blocks.length));
  const says = t(copied > slots.paged ? "says_shared" : "says", { ...slots, count, tokens, copied });
  remark(says);
  tabulate(t("picture"), () => ({
    columns: t("columns"),
    rows: replies.map((reply) => [reply.text, reply.rows, reply.blocks.map((at) => at + 1).join(" ")]),
  }));

  const left = narrow ? 1 : 140;
  const cell = (width - left - 1) / (block * Math.ceil(reserved / block));
  /** Slots that are too thin to tell apart run together. */
  const filled = (reply, from, to, y) =>
    [0, prompt, reply.rows].map((start, look) => {
      const [first, end] = [Math.max(from, start), Math.min(to, [prompt, reply.rows, to][look])];
      if (cell < THINNEST)
        return end > first && box(left + first * cell, y, (end - first) * cell, TALL, LOOKS[look]);
      return range(end - first).map((at) =>
        box(left + (first + at) * cell + 0.5, y, cell - 1, TALL, LOOKS[look]),
      );
    });
  const whole = (reply, _row, y) => filled(reply, 0, reserved, y);
  const sharedBy = (reply, row) =>
    reply.blocks.filter((number, index) =>
      replies.slice(0, row).some((other) => other.blocks[index] === number),
    ).length;
  const inBlocks = (reply, row, y) => {
    const shared = sharedBy(reply, row); // only a beginning can be
    return [
      block * cell < THINNEST && shared > 0 && box(left, y, shared * block * cell, TALL, "outline shared"),
      eachBlock(reply, shared, y),
    ];
  };
  const eachBlock = (reply, shared, y) =>
    reply.blocks.map((number, index) => {
      const isShared = index < shared;
      const [x, wide] = [left + index * block * cell, block * cell];
      return h(
        "g",
        { "data-points": `block-${number}`, "data-tip": t("block_number", { number: number + 1 }) },
        !isShared && filled(reply, index * block, (index + 1) * block, y),
        box(x, y, wide, TALL, "touch"),
        wide >= THINNEST &&
          box(x, y, wide, TALL, isShared ? "outline shared" : "outline ink", {
            "data-lit": `block-${number}`,
          }),
        isShared && wide > 12 && text(x + wide / 2, y + TALL / 2, "↑", "middle muted"),
      );
    });
  const panel = (title, size, draw) => {
    const words = paragraph(
      0,
      9,
      t(title, { count, reserved, block, blocks, size }),
      width - 20,
      "bold large",
    );
    const [top, pitch] = [15 * words.length + 10, narrow ? TALL + 22 : TALL + 7];
    const line = (reply, row) => {
      const y = top + row * pitch;
      const name = text(0, y + 9, t("reply", { number: row + 1, tokens: reply.rows }));
      return [h("g", { "data-tip": reply.text }, name), draw(reply, row, narrow ? y + 18 : y)];
    };
    return { marks: [words, replies.map(line)], width, height: top + count * pitch };
  };
  const keys = t("key").map((name, index) => keyPiece(LOOKS[index], name, width));
  const { marks, height } = stack(
    [
      panel("whole", slots.whole, whole),
      panel("in_blocks", slots.paged, inBlocks),
      flow(keys, width, { lineGap: 4 }),
    ],
    10,
  );
  return h(
    "div.stacked",
    headline(says, t("try")),
    drawing({ width, fits: width, height, label: t("picture") }, marks),
    h("p.muted", t("drawn", { count, bytes: inBytes(row_bytes) })),
  );
}
