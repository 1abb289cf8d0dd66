// Equation 1 for all queries at once, and the arithmetic of one cell.
// In the pencil example Q, K and V are typed in rather than projected.

import { go } from "../../web/address/link.js";
import { h } from "../../web/draw/dom.js";
import { arrow, box, drawing, text } from "../../web/draw/draw.js";
import { caption, headroom, legend, matrix } from "../../web/draw/matrix.js";
import { argmax, clamp, extent, range } from "../../web/draw/numbers.js";
import { attentionAxes, label, spelled, widest } from "../../web/draw/tokens.js";
import { arithmetic, scaling } from "./arithmetic.js";
import { chosenQuery } from "./query.js";

const TOP = 8;

export default function matrices(data, state, t, read) {
  const { q, k, scores, scaled, mask, weights, heads, kind, typed } = data;
  const { queries, keys } = attentionAxes(data.tokens, kind);
  const row = chosenQuery(data, state);
  const column = state.key ? Math.min(state.key, keys.length) - 1 : argmax(weights.at(row).list);
  const pick = { chosen: [row, column], choose: (i, j) => go({ query: i + 1, key: j + 1 }) };

  const { queries: fed } = attentionAxes({ ...data.tokens, predicted: null }, kind);
  const pitch = typed ? 30 : clamp(138 / Math.max(queries.length, keys.length), 11.5, 24);
  const topEnd = TOP + Math.max(Math.max(queries.length, keys.length) * pitch, 88) + 24;
  const groups = [
    ["q", fed, row],
    ["k", keys, column],
    ["v", keys, column],
  ];
  const sources = groups.map(([name, rows, chosen], index) =>
    (typed ? typedIn : projected)(data, name, rows, chosen, 367 * index, pitch, state, t),
  );

  const left = Math.max(48, widest(queries) + 12);
  const wide = clamp((1096 - left - 4 * 58 - 96) / 4 / keys.length, 11.5, 52);
  const cell = [wide, clamp(Math.min(wide, 160 / queries.length), 11.5, 36)];
  const span = keys.length * wide;
  const gap = Math.max(58, (1096 - left - 96 - 4 * span) / 4);
  const x = (index) => left + index * (span + gap);
  const bus = topEnd + 14;
  const y = bus + 22 + headroom(keys, wide);
  const middle = y + (queries.length * cell[1]) / 2;
  const square = { y, cell, rows: queries, columns: keys, ...pick };
  const limit = extent(scores);
  const operations = [scaling(data, t), t("mask"), "softmax", "· V"];
  const feed = (index, to, end, drop) =>
    h("path.wire.strong", {
      class: groups[index][0],
      d: `M${sources[index].x} ${topEnd}V${bus + drop}H${to}V${end}`,
    });

  const height = y + queries.length * cell[1] + 46;
  const picture = drawing(
    { width: x(4) + 100, height, label: t("picture"), spot: "matrices", site: !typed && { ...read, kind } },
    feed(0, left - 22, y - 2, -5),
    feed(1, left + span / 2, y - headroom(keys, wide) - 2, 3),
    feed(2, x(4) - gap / 2, middle - 24, 3),
    sources.map((source) => source.drawn),
    matrix({ ...square, x: x(0), data: scores, limit, title: "QKᵀ", name: "scores" }),
    matrix({
      ...square,
      x: x(1),
      data: scaled,
      limit,
      labels: "columns",
      title: t("scaled"),
      name: "scaled",
    }),
    matrix({
      ...square,
      x: x(2),
      data: scaled,
      limit,
      mask,
      maskedText: "−∞",
      labels: "columns",
      title: t("after_mask"),
      name: "masked",
    }),
    matrix({
      ...square,
      x: x(3),
      data: weights,
      mask,
      labels: "columns",
      title: t("weights"),
      name: "weights",
      colour: "ink",
    }),
    matrix({
      x: x(4),
      y,
      data: heads,
      cell: [96 / q.shape[1], cell[1]],
      limit: extent(data.v),
      rows: queries,
      labels: "",
      title: t("output"),
    }),
    operations.map((name, index) => [
      arrow(x(index) + span + 6, middle, x(index + 1) - 6, middle),
      text(x(index + 1) - gap / 2, middle - 13, name, `middle bold small ${index === 3 ? "v" : ""}`),
    ]),
    text(
      0,
      height - 9,
      `${t(kind === "encoder" ? "axes" : "axes_decoder")} ${kind === "cross" ? t("memory") : ""}`,
      "muted small",
    ),
    legend(684, height - 9, { limit }),
    legend(864, height - 9, { masked: t("masked") }),
  );
  const pair = { query: queries[row].label, key: spelled(keys[column].token) };
  return [
    h("p.problem", { role: data.problem ? "alert" : null }, data.problem),
    picture,
    arithmetic(data, q.at(row), k.at(column), row, column, pair, t),
  ];
}

/** X · W = Q, or K, or V. */
function projected(data, name, rows, chosen, left, pitch) {
  const [input, w, result] = [name === "q" ? data.x : data.memory, data[`w_${name}`], data[name]];
  const x = left + clamp(widest(rows) + 10, 40, 120);
  const middle = TOP + Math.max(rows.length * pitch, 88) / 2;
  const y = middle - (rows.length * pitch) / 2;
  const [letter, at] = [name.toUpperCase(), x + 164];
  const inputName = name !== "q" && data.kind === "cross" ? "M" : "X";
  const drawn = [
    matrix({
      x,
      y,
      data: input,
      cell: [80 / input.shape[1], pitch],
      limit: extent(input) * 0.7,
      rows,
      title: inputName,
    }),
    text(x + 93, middle, "·", "middle large bold"),
    matrix({
      x: x + 106,
      y: middle - 32,
      data: w,
      cell: [28 / w.shape[1], 64 / w.shape[0]],
      limit: extent(w) * 0.7,
      colour: name,
      name: `W^${letter}`,
    }),
    text(x + 120, middle - 42, `W^${letter}`, `middle bold ${name}`),
    text(x + 120, middle + 42, w.whole.join("×"), "middle shape"),
    text(x + 149, middle, "=", "middle large"),
    matrix({
      x: at,
      y,
      data: result,
      cell: [80 / result.shape[1], pitch],
      limit: extent(result),
      rows,
      labels: "",
      colour: name,
      title: letter,
    }),
    box(at, y + chosen * pitch, 80, pitch, "cursor moves"),
  ];
  return { drawn, x: at + 40 };
}

/** The boxes show the address, not the reply, which may be several keystrokes old. */
function typedIn({ wrong }, name, rows, chosen, left, pitch, state, t) {
  const typed = state.pencil.split(";");
  const [x, first, letter] = [left + 130, 6 * "qkv".indexOf(name), name.toUpperCase()];
  const send = (event) => {
    const all = event.target.closest("svg").querySelectorAll("input");
    go({ pencil: [...all].map((input) => input.value.replaceAll(";", "")).join(";") });
  };
  const inputs = range(6).map((index) =>
    h("input", {
      value: typed[first + index],
      maxlength: 24,
      "aria-label": t("cell", { matrix: letter, row: Math.floor(index / 2) + 1, column: (index % 2) + 1 }),
      "aria-invalid": wrong.includes(first + index),
      oninput: send,
    }),
  );
  const drawn = [
    rows.map((entry, i) => label(x - 8, TOP + (i + 0.5) * pitch, entry, "end")),
    h("foreignObject", { x, y: TOP, width: 128, height: 3 * pitch }, h("div.typed", inputs)),
    box(x, TOP, 128, 3 * pitch, `outline ${name}`),
    rows.map((entry, i) => box(x, TOP + i * pitch, 128, pitch, "band", { "data-lit": entry.lit })),
    box(x, TOP + chosen * pitch, 128, pitch, "cursor moves"),
    caption(x + 64, TOP + 3 * pitch + 13, letter, [3, 2], name),
  ];
  return { drawn, x: x + 64 };
}
