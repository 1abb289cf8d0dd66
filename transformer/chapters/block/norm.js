// One token through Add & Norm: x, Sublayer(x), their sum, and the two halves of LayerNorm.

import { go, sizes } from "../../web/address/link.js";
import { wideOrNarrow } from "../../web/draw/available_width.js";
import { h } from "../../web/draw/dom.js";
import { bars, box, drawing, stage, stageHeight, text } from "../../web/draw/draw.js";
import { stack, wordsPiece } from "../../web/draw/flow.js";
import { extent, fixed, sum as total } from "../../web/draw/numbers.js";
import { chip, indexOf, placeOf, spreadLines } from "../../web/draw/tokens.js";
import { tabulateVectors } from "../../web/save/save_picture.js";

/** The sentence as chips to choose a token from, as a piece for flow.js. */
export function tokenRow({ tokens, side, opening }, state, t) {
  const { width, narrow } = wideOrNarrow();
  const chosen = indexOf(tokens, state.token, opening);
  const [left, top] = narrow ? [0, 36] : [240, 18];
  const { places, lines } = spreadLines([tokens], left, width - left, { most: 44 });
  const chips = tokens.map((token, index) =>
    chip(token, places[index], top + 33 * places[index].line, {
      name: `${side}${index}`,
      chosen: index === chosen,
      choose: () => go({ token: placeOf(tokens, index) }),
    }),
  );
  const marks = [text(0, narrow ? 9 : 18, t("choose_token"), "muted"), chips];
  return { chosen, marks, width, height: top + 33 * lines - 17 };
}

/** The chosen layer may lie beyond a stack that is shorter than the other. */
export const sublayerOf = ({ sublayer, layer }) => ({
  kind: sublayer,
  layer: Math.min(layer, sizes().layers[sublayer] ?? layer),
});

const TALL = 68; // of a vector's bars

export default function norm(data, state, t, read) {
  const { width, narrow } = wideOrNarrow();
  const sentence = tokenRow(data, state, t);
  const { chosen } = sentence;
  const rows = data.rows.map((row) => ({
    ...row,
    vector: row.vectors.at(chosen),
    words: t(`stage_${row.name}${row.off ? "_off" : ""}`),
  }));
  const limit = extent(...rows.map((row) => row.vector));
  // A stage's words stand before its bars and its two numbers after them; on a phone, above and below.
  const [left, wide] = narrow ? [38, width - 46] : [270, 680];
  const above = rows.map(({ words }) => (narrow ? stageHeight(words, wide) + 12 : 0));
  const heights = above.map((own) => own + TALL + (narrow ? 34 : 12));
  const top = (index) => 6 + total(heights.slice(0, index));
  const y = (index) => top(index) + above[index];
  const statistic = (index, place, name, style = "") => {
    const [x, down] = narrow ? [left + place * (wide / 2), TALL + 11] : [left + wide + 22, 24 + 20 * place];
    return [
      text(x, y(index) + down, t(name), "muted"),
      text(x + 116, y(index) + down, fixed(rows[index][name].at(chosen), 3), `end number ${style}`),
    ];
  };
  const drawn = rows.map(({ name, vector, words }, index) => [
    box(left - 8, y(index), wide + 14, TALL, "zone", { rx: 8 }),
    stage(narrow ? left - 8 : 0, top(index) + 12, index + 1, words, narrow ? wide : left - 56),
    bars(left, y(index) + 2, wide, TALL - 4, vector.values, limit),
    statistic(index, 0, "mean"),
    statistic(index, 1, "variance", name === "standard" ? "bold" : ""),
    index > 0 && !narrow && h("path.wire.arrow", { d: `M${left + wide / 2} ${y(index) - 12}v12` }),
  ]);
  const [sum, normed] = ["sum", "norm"].map((name) => rows.findIndex((row) => row.name === name));
  const cut = rows[sum].off;
  const [edge, wire] = narrow ? [1, 10] : [left - 44, left - 30];
  const area = (spot, from, to) =>
    box(edge, top(from) - 5, width - edge - 1, top(to + 1) - top(from) - 2, "area", {
      rx: 8,
      "data-spot": spot,
    });
  const stages = [
    area("add", 0, sum),
    area("norm", sum < normed ? sum : 0, normed),
    drawn,
    h("path.wire.strong.arrow", {
      class: cut ? "cut" : "",
      d: `M${left - 8} ${y(0) + 34}H${wire}V${y(sum) + 34}H${left - 8}`,
    }),
    h("circle.plus", { cx: wire, cy: y(sum) + 4, r: 9 }),
    text(wire, y(sum) + 4, cut ? "×" : "+", `middle bold ${cut ? "warn" : ""}`),
  ];
  tabulateVectors(
    t("picture"),
    rows.map(({ words, vector }) => [words[0], vector]),
  );
  const note = wordsPiece(t("bars", { count: rows[0].vector.shape[0], limit: fixed(limit, 1) }), width);
  const { marks, height } = stack(
    [sentence, { marks: stages, width, height: top(rows.length) - 14 }, note],
    10,
  );
  return drawing({ width, fits: width, height, label: t("picture"), site: sublayerOf(read) }, marks);
}
