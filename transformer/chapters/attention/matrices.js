// Equation 1 for all queries at once, and the arithmetic of one cell.
// In the pencil example Q, K and V are typed in rather than projected.

import { go } from "../../web/address/link.js";
import { wideOrNarrow } from "../../web/draw/available_width.js";
import { h } from "../../web/draw/dom.js";
import { arrow, box, drawing, text } from "../../web/draw/draw.js";
import { flow, stack, wordsPiece } from "../../web/draw/flow.js";
import { caption, headroom, legendPiece, matrix, matrixPiece } from "../../web/draw/matrix.js";
import { argmax, clamp, extent, range } from "../../web/draw/numbers.js";
import { aboutOthers, axesOf, widened } from "../../web/draw/others.js";
import { attentionAxes, indexOf, label, placeOf, spelled, widest } from "../../web/draw/tokens.js";
import { arithmetic, scaling } from "./arithmetic.js";
import { chosenQuery } from "./query.js";

const TOP = 8;

export default function matrices(head, state, t, read) {
  const data = widened(head);
  const { q, k, scores, scaled, mask, weights, heads, kind, typed } = data;
  const { queries, keys } = attentionAxes(data.tokens, kind);
  const { keys: columns } = axesOf(data, t);
  const row = chosenQuery(queries, data, state);
  const column = indexOf(keys, state.key, argmax(head.weights.at(row).list) + 1);
  const choose = (i, j) =>
    go({ query: placeOf(queries, i), key: placeOf(keys, Math.min(j, keys.length - 1)) });

  const { queries: fed } = attentionAxes({ ...data.tokens, predicted: null }, kind);
  const { width, narrow } = wideOrNarrow();
  const pitch = typed ? 30 : clamp(138 / Math.max(queries.length, keys.length), narrow ? 14 : 11.5, 24);
  const topEnd = TOP + Math.max(Math.max(queries.length, keys.length) * pitch, 88) + 24;
  const groups = [
    ["q", fed, row],
    ["k", keys, column],
    ["v", keys, column],
  ];
  const sources = groups.map(([name, rows, chosen], index) => {
    const place = { left: narrow ? 0 : 367 * index, pitch, width: narrow ? width : 367, narrow };
    return (typed ? typedIn : projected)(data, name, rows, chosen, place, state, t);
  });
  const limit = extent(scores);
  const square = { rows: queries, columns, chosen: [row, column], choose };
  const stages = [
    { ...square, columns: keys, data: scores, limit, title: "QKᵀ", name: "scores" },
    { ...square, data: scaled, limit, title: t("scaled"), name: "scaled" },
    { ...square, data: scaled, limit, mask, maskedText: "−∞", title: t("after_mask"), name: "masked" },
    { ...square, data: weights, mask, title: t("weights"), name: "weights", colour: "ink" },
    { data: heads, limit: extent(data.v), rows: queries, title: t("output") },
  ];
  const operations = [scaling(data, t), t("mask"), "softmax", "· V"];
  const equation = { sources, stages, operations, queries, keys: columns, fed, topEnd, width };
  const axes = `${t(kind === "encoder" || narrow ? "axes" : "axes_decoder")} ${kind === "cross" ? t("memory") : ""}`;
  const foot = [
    wordsPiece(axes, narrow ? width : 640),
    legendPiece({ limit }),
    legendPiece({ masked: t("masked") }),
  ];
  const { marks, ...size } = stack(
    [narrow ? downwards(equation) : across(equation), flow(foot, width, { lineGap: 4, gap: 10 })],
    6,
  );
  const site = !typed && { ...read, kind };
  const pair = { query: queries[row].label, key: spelled(keys[column].token) };
  return [
    h("p.problem", { role: data.problem ? "alert" : null }, data.problem),
    drawing({ ...size, fits: width, label: t("picture"), spot: "matrices", site }, marks),
    arithmetic(data, q.at(row), k.at(column), row, column, pair, t),
    aboutOthers(keys, t),
  ];
}

/** For a phone. A row is named by the token fed alone, which leaves the width to the cells. */
function downwards({ sources, stages, operations, fed, keys, width }) {
  const isSmall = keys.length <= 3;
  const wide = isSmall ? (width - 8) / 2 : width;
  const piece = (options, index) => {
    const said = [
      isSmall ? arrow(0, 10, 16, 10) : arrow(8, 0, 8, 20),
      text(20, 10, ["Q · Kᵀ", ...operations][index], "bold"),
    ];
    const most = options.columns ? [44, 26] : [wide / 2 / options.data.shape[1], 18];
    const grid = matrixPiece({ ...options, rows: fed, width: wide, most });
    return stack([{ marks: said, width: wide, height: 20 }, grid], 2);
  };
  return stack(
    [flow(sources, width, { gap: 2, lineGap: 0 }), flow(stages.map(piece), width, { gap: 8, lineGap: 6 })],
    8,
  );
}

function across({ sources, stages, operations, queries, keys, topEnd }) {
  const left = Math.max(48, widest(queries) + 12);
  const wide = clamp((1096 - left - 4 * 58 - 96) / 4 / keys.length, 11.5, 52);
  const cell = [wide, clamp(Math.min(wide, 160 / queries.length), 11.5, 36)];
  const span = keys.length * wide;
  const gap = Math.max(58, (1096 - left - 96 - 4 * span) / 4);
  const x = (index) => left + index * (span + gap);
  const bus = topEnd + 14;
  const y = bus + 22 + headroom(keys, wide);
  const middle = y + (queries.length * cell[1]) / 2;
  const feed = (index, to, end, drop) =>
    h("path.wire.strong", {
      class: "qkv"[index],
      d: `M${sources[index].x} ${topEnd}V${bus + drop}H${to}V${end}`,
    });
  const placed = (options, index) =>
    options.columns
      ? matrix({ ...options, x: x(index), y, cell, labels: index ? "columns" : "rows columns" })
      : matrix({ ...options, x: x(index), y, cell: [96 / options.data.shape[1], cell[1]], labels: "" });
  const marks = [
    feed(0, left - 22, y - 2, -5),
    feed(1, left + span / 2, y - headroom(keys, wide) - 2, 3),
    feed(2, x(4) - gap / 2, middle - 24, 3),
    sources.map((source) => source.marks),
    stages.map(placed),
    operations.map((name, index) => [
      arrow(x(index) + span + 6, middle, x(index + 1) - 6, middle),
      text(x(index + 1) - gap / 2, middle - 13, name, `middle bold small ${index === 3 ? "v" : ""}`),
    ]),
  ];
  return { marks, width: x(4) + 100, height: y + queries.length * cell[1] + 24 };
}

/** X · W = Q, or K, or V. */
function projected(data, name, rows, chosen, { left, pitch, width }) {
  const [input, w, result] = [name === "q" ? data.x : data.memory, data[`w_${name}`], data[name]];
  const x = left + clamp(widest(rows) + 10, 40, 120);
  const wide = Math.min(80, (left + width - x - 86) / 2); // of X, and of the result
  const middle = TOP + Math.max(rows.length * pitch, 88) / 2;
  const y = middle - (rows.length * pitch) / 2;
  const [letter, at] = [name.toUpperCase(), x + wide + 84];
  const inputName = name !== "q" && data.kind === "cross" ? "M" : "X";
  const marks = [
    matrix({
      x,
      y,
      data: input,
      cell: [wide / input.shape[1], pitch],
      limit: extent(input) * 0.7,
      rows,
      title: inputName,
    }),
    text(x + wide + 13, middle, "·", "middle large bold"),
    matrix({
      x: x + wide + 26,
      y: middle - 32,
      data: w,
      cell: [28 / w.shape[1], 64 / w.shape[0]],
      limit: extent(w) * 0.7,
      colour: name,
      name: `W^${letter}`,
    }),
    text(x + wide + 40, middle - 42, `W^${letter}`, `middle bold ${name}`),
    text(x + wide + 40, middle + 42, w.whole.join("×"), "middle shape"),
    text(x + wide + 69, middle, "=", "middle large"),
    matrix({
      x: at,
      y,
      data: result,
      cell: [wide / result.shape[1], pitch],
      limit: extent(result),
      rows,
      labels: "",
      colour: name,
      title: letter,
    }),
    box(at, y + chosen * pitch, wide, pitch, "cursor moves"),
  ];
  return { marks, x: at + wide / 2, width, height: 2 * middle + 16 };
}

/** The boxes show the address, not the reply, which may be several keystrokes old. */
function typedIn({ wrong }, name, rows, chosen, { left, pitch, width, narrow }, state, t) {
  const typed = state.pencil.split(";");
  const [x, first, letter] = [
    left + (narrow ? widest(rows) + 10 : 130),
    6 * "qkv".indexOf(name),
    name.toUpperCase(),
  ];
  const wide = narrow ? (width - 4) / 3 - x - 2 : 128;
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
  const marks = [
    rows.map((entry, i) => label(x - 8, TOP + (i + 0.5) * pitch, entry, "end")),
    h("foreignObject", { x, y: TOP, width: wide, height: 3 * pitch }, h("div.typed", inputs)),
    box(x, TOP, wide, 3 * pitch, `outline ${name}`),
    rows.map((entry, i) => box(x, TOP + i * pitch, wide, pitch, "band", { "data-lit": entry.lit })),
    box(x, TOP + chosen * pitch, wide, pitch, "cursor moves"),
    caption(x + wide / 2, TOP + 3 * pitch + 13, letter, [3, 2], name),
  ];
  return { marks, x: x + wide / 2, width: x + wide + 2, height: TOP + 3 * pitch + 24 };
}
