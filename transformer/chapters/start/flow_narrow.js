// The whole way on a phone: a row for each token, and the stages from left to right.

import { go } from "../../web/address/link.js";
import { h } from "../../web/draw/dom.js";
import { arrow, box, paragraph, sideCurve, stage, text, thread } from "../../web/draw/draw.js";
import { clipped } from "../../web/draw/large.js";
import { percent } from "../../web/draw/numbers.js";
import { chip, placeOf } from "../../web/draw/tokens.js";

const [TOP, PITCH, CHIP] = [28, 54, 88];

/** `tile(vectors, index, x, y)` draws a token's numbers, `tileWidth` wide. */
export function narrowFlow(data, { width, chosen, tile, tileWidth, stages }, t) {
  const { tokens, ids, embedding, memory, mixing, looks, confidence, pools } = data;
  const room = width - 2 * (CHIP + tileWidth) - 20;
  const embeds = CHIP + 6;
  const encoder = embeds + tileWidth + 2;
  const encoded = encoder + 0.4 * room + 2;
  const decoder = encoded + tileWidth + 2;
  const output = width - CHIP;
  const rows = Math.max(tokens.source.length, tokens.predicted.length);
  const y = (index) => TOP + index * PITCH + 24;
  const fitted = (token) => ({ ...token, text: clipped(token.text, CHIP - 6, 15) });
  const column = (left) => ({ x: left + CHIP / 2, width: CHIP - 2 });

  const read = (token, index) => [
    chip(fitted(token), column(0), y(index), {
      name: `s${index}`,
      chosen: index === chosen,
      choose: () => go({ token: placeOf(tokens.source, index) }),
    }),
    text(CHIP / 2, y(index) + 23, String(ids[index]), "middle number muted"),
    tile(embedding, index, embeds, y(index) - 24),
    tile(memory, index, encoded, y(index) - 24),
  ];
  const written = (token, index) => [
    chip(fitted(token), column(output), y(index), { name: `t${index}`, style: "written" }),
    !looks && arrow(decoder, y(index), output - 2, y(index)),
    confidence &&
      text(output + CHIP / 2, y(index) + 23, percent(confidence.at(index)), "middle number muted"),
  ];
  const threads = (weights, queries, from, to, side) =>
    queries.flatMap((_, query) =>
      weights.at(query).list.map((weight, key) => {
        const lit = side === "t" ? `t${query} s${key}` : `s${query}`;
        return (
          !(weight <= (pools && side === "t" ? 0 : 0.04)) &&
          thread(sideCurve(from, y(key), to, y(query)), weight, lit, 5)
        );
      }),
    );
  const columns = [CHIP / 2 - 12, CHIP / 2 + 12, embeds + tileWidth / 2, (encoder + encoded) / 2];
  const badges = [...columns, (decoder + output) / 2, output + CHIP / 2].map((x, index) =>
    h("g", h("circle.badge", { cx: x, cy: 11, r: 9 }), text(x, 11, String(index + 1), "middle badge-text")),
  );
  const tall = rows * PITCH;
  let height = TOP + tall + 22;
  const key = stages.map((words, index) => {
    const top = height;
    height += 30 + 15 * paragraph(0, 0, words[1], width).length;
    return stage(0, top, index + 1, words, width);
  });
  const marks = [
    box(encoder, TOP, encoded - encoder - 2, tall, "zone", { rx: 8, "data-spot": "encoder" }),
    box(decoder, TOP, output - decoder - 2, tall, "zone", { rx: 8, "data-spot": "decoder" }),
    box(1, TOP - 3, encoder - 1, tall + 9, "area", { rx: 8, "data-spot": "tokens" }),
    badges,
    threads(mixing, tokens.source, encoder, encoded, "s"),
    looks && threads(looks, tokens.predicted, decoder, output, "t"),
    tokens.source.map(read),
    tokens.predicted.map(written),
    key,
    text(0, height, t("key_line"), "muted small"),
  ];
  return { marks, height: height + 10 };
}
