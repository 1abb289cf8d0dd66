// One query on a phone: the four stages one under another, each row with its token's name.

import { h } from "../../web/draw/dom.js";
import { box, line, meter, plain, stage, text } from "../../web/draw/draw.js";
import { clipped, word, wrapped } from "../../web/draw/large.js";
import { strip } from "../../web/draw/matrix.js";
import { extent, fixed } from "../../web/draw/numbers.js";
import { spelled } from "../../web/draw/tokens.js";
import { scaling, weighted } from "./arithmetic.js";

const [NAMES, PITCH, HEADING] = [84, 26, 62];

export function narrowQuery(data, { queries, keys, row, choose }, width, t) {
  const { q, k, v, scores, scaled, mask, weights, heads } = data;
  const limit = { qk: extent(q, k), v: extent(v) };
  const [left, span] = [NAMES + 8, width - NAMES - 10];
  const half = (span - 20) / 2;
  const name = (y, words, style) =>
    text(NAMES, y, plain(clipped(words, NAMES - 6, 15)), `end large ${style}`);
  const tokens = queries.map(({ token, after }) => after ?? token);
  const { places, bottom } = wrapped(tokens, 1, HEADING, width - 2, { largest: 15 });
  const asking = [
    stage(0, 12, 1, t(data.kind === "encoder" ? "stage_query" : "stage_query_predicts"), width),
    tokens.map((token, index) =>
      word(token, places[index], {
        name: queries[index].name,
        chosen: index === row,
        choose: () => choose(index),
        style: "asks",
      }),
    ),
  ];

  let top = bottom + 12;
  /** A stage: one line of `titles`, a line for each key, and `foot` lines more. */
  const part = (number, words, spot, titles, entry, foot) => {
    const y = (index) => top + HEADING + PITCH * (index + 1);
    const end = y(keys.length - 0.5 + (foot ? 1.3 : 0)) + 6;
    const marks = [
      box(1, top, width - 2, end - top, "area", { rx: 8, "data-spot": spot }),
      stage(0, top + 14, number, t(words), width),
      titles(y(-1)),
      keys.map((key, index) =>
        h(
          "g.key",
          { "data-points": key.name },
          name(y(index), spelled(key.token), ""),
          entry(index, y(index)),
        ),
      ),
      foot && [line(left, y(keys.length - 0.4), width, y(keys.length - 0.4)), foot(y(keys.length + 0.3))],
    ];
    top = end + 6;
    return marks;
  };
  const vector = (x, y, values, scale, colour) => strip(x, y - 9, half, 18, values, scale, colour);
  const scoring = part(
    2,
    "stage_score",
    "scores",
    (y) => [
      name(y, "q", "bold q"),
      vector(left, y, q.at(row), limit.qk, "q"),
      text(width - 66, y, "q·k", "end bold"),
      text(width - 2, y, scaling(data, t), "end bold"),
    ],
    (key, y) => [
      !keys[key].token.isOthers && [
        vector(left, y, k.at(key), limit.qk, "k"),
        text(width - 66, y, fixed(scores.get(row, key)), "end number"),
      ],
      text(width - 2, y, mask.get(row, key) ? fixed(scaled.get(row, key)) : "−∞", "end number"),
    ],
  );
  const weighing = part(
    3,
    "stage_weight",
    "weights",
    (y) => text(left, y, "softmax", "bold"),
    (key, y) => [
      meter(
        left,
        y - 9,
        span - 50,
        18,
        weights.get(row, key),
        "positive",
        mask.get(row, key) ? "ground" : "masked",
      ),
      text(width - 2, y, fixed(weights.get(row, key), 3), "end number"),
    ],
  );
  const blending = part(
    4,
    "stage_value",
    "values",
    (y) => [text(left, y, t("values"), "bold v"), text(left + half + 20, y, t("weighted"), "bold")],
    (key, y) => [
      vector(left, y, v.at(key), limit.v, "v"),
      vector(left + half + 20, y, weighted(v.at(key), weights.get(row, key)), limit.v),
    ],
    (y) => [
      text(left + half + 12, y, t(data.silenced ? "silenced" : "result"), "end bold"),
      vector(left + half + 20, y, heads.at(row), limit.v, "ink"),
    ],
  );
  return { marks: [asking, scoring, weighing, blending], bottom: top };
}
