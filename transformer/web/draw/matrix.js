// A matrix of coloured cells. Weights share one scale from 0 to 1; signed numbers diverge from 0.

import { tabulateMatrix } from "../save/save_picture.js";
import { h } from "./dom.js";
import { arrowKeys, box, plain, rich, text, textWidth } from "./draw.js";
import { light, showTip } from "./light.js";
import { clamp, fixed, range } from "./numbers.js";
import { countOf, isPart, label, widest } from "./tokens.js";

const SHADES = 40;
const MOST_CELLS = 700; // beyond this, cells of one shade share a path, and do not fade

// The power 0.7 keeps the many small weights apart. The legend uses the same curve.
const strength = (value, limit) => Math.min(1, Math.abs(value) / limit) ** 0.7;
const sign = (value) => (value < 0 ? "negative" : "positive");

/** A weight is hatched only if the mask hides it and it really is 0, so that a leak shows. */
export const isMasked = (weights, mask, row, column) =>
  !mask.get(row, column) && weights.get(row, column) === 0;

/** Scores come with their `maskedText`, and with a mask that the server has checked against the weights. */
const hiddenIn =
  ({ data, mask, maskedText }) =>
  (row, column) =>
    mask && (maskedText ? !mask.get(row, column) : isMasked(data, mask, row, column));

/** The cells, with no labels. `limit` is the size that gets full colour; `mask` is 0 where hidden. */
export function cells(options) {
  const {
    x,
    y,
    data,
    cell: [wide, tall],
    limit = 1,
    merged,
  } = options;
  const hidden = hiddenIn(options);
  const [rows, columns] = data.shape;
  const separate = !merged && rows * columns <= MOST_CELLS;
  const boxes = [];
  const paths = new Map();
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      if (row * columns + column >= data.count) break;
      const value = data.get(row, column);
      const pattern = hidden(row, column) ? "masked" : !Number.isFinite(value) && "no-number";
      const style = pattern || sign(value);
      const shade = pattern ? 1 : strength(value, limit);
      if (separate) {
        boxes.push(
          box(column * wide, row * tall, wide, tall, `fades ${style}`, { "fill-opacity": shade.toFixed(3) }),
        );
      } else if (shade * SHADES >= 0.5) {
        const key = `${style} ${Math.round(shade * SHADES) / SHADES}`;
        const square = pattern
          ? `M${column * wide} ${row * tall}h${wide}v${tall}h${-wide}z`
          : `M${column} ${row}h1v1h-1z`;
        paths.set(key, (paths.get(key) ?? "") + square);
      }
    }
  }
  for (const [key, d] of paths) {
    const [style, shade] = key.split(" ");
    const transform = /positive|negative/.test(style) ? `scale(${wide} ${tall})` : null; // a pattern must not stretch
    boxes.push(h("path", { d, class: style, "fill-opacity": shade, transform }));
  }
  const spare = rows * columns - data.count;
  if (spare > 0) boxes.push(box((columns - spare) * wide, (rows - 1) * tall, spare * wide, tall, "blank"));
  const ground = box(0, 0, columns * wide, rows * tall, "ground");
  return h("g.cells", { transform: `translate(${x} ${y})` }, ground, boxes);
}

/** Many small matrices of weights, each { x, y, data, mask } and `size` square: one path a shade. */
export function thumbnails(tiles, size) {
  const [rows, columns] = tiles[0].data.shape;
  const [wide, tall] = [size / columns, size / rows];
  const widths = range(columns + 1).map((count) => (count * wide).toFixed(3));
  const strips = widths.map((width) => `h${width}v${tall.toFixed(3)}h-${width}z`);
  const [MASKED, NO_NUMBER] = [SHADES + 1, SHADES + 2];
  const paths = Array(NO_NUMBER + 1).fill("");
  for (const { x, y, data, mask } of tiles) {
    const lefts = range(columns).map((column) => `M${(x + column * wide).toFixed(3)} `);
    const pathAt = (row, column) => {
      if (isMasked(data, mask, row, column)) return MASKED;
      const value = data.get(row, column);
      return Number.isFinite(value) ? Math.round(strength(value, 1) * SHADES) : NO_NUMBER;
    };
    for (let row = 0; row < rows; row++) {
      const top = (y + row * tall).toFixed(3);
      let [first, path] = [0, pathAt(row, 0)];
      for (let column = 1; column <= columns; column++) {
        const next = column < columns ? pathAt(row, column) : null;
        if (next === path) continue; // neighbours that look alike are one strip
        if (path > 0) paths[path] += lefts[first] + top + strips[column - first];
        [first, path] = [column, next];
      }
    }
  }
  const look = (path) =>
    path > SHADES
      ? { class: path === MASKED ? "masked" : "no-number" }
      : { class: "positive", "fill-opacity": path / SHADES };
  return h(
    "g.cells",
    tiles.map(({ x, y }) => box(x, y, size, size, "ground")),
    paths.map((d, path) => d && h("path", { d, ...look(path) })),
  );
}

/** A vector as one row of cells. */
export const strip = (x, y, width, height, vector, limit, colour = "") =>
  matrix({
    x,
    y,
    data: vector.folded(1),
    cell: [width / vector.values.length, height],
    limit,
    colour,
    bare: true,
  });

/** The height that column labels need above a matrix whose cells are `wide`. */
export const headroom = (columns, wide) => (widest(columns) <= wide + 2 ? 20 : 12 + widest(columns) * 0.87);

/**
 * Cells with their labels, numbers and tooltips. `rows` and `columns` are axes from tokens.js; `labels` says
 * which are printed. `choose(row, column)` makes it clickable, and `chosen` outlines a cell.
 */
export function matrix(options) {
  const { x, y, data, cell, rows, columns, limit = 1, colour = "", chosen, choose } = options;
  const { labels = "rows columns", title, maskedText = "", from = 1 } = options;
  const [height, width] = [data.shape[0] * cell[1], data.shape[1] * cell[0]];
  const hidden = hiddenIn(options);
  if (!options.bare || options.name)
    tabulateMatrix(options.table ?? title ?? options.name, data, rows, columns, hidden, from);

  const under = (event) => {
    const area = event.currentTarget.getBoundingClientRect();
    const shares = [(event.clientY - area.top) / area.height, (event.clientX - area.left) / area.width];
    return shares.map((share, i) => clamp(Math.floor(share * data.shape[i]), 0, data.shape[i] - 1));
  };
  const point = (event) => {
    const [row, column] = under(event);
    if (row * data.shape[1] + column >= data.count) return showTip("");
    const ends = [rows?.[row], columns?.[column]].filter(Boolean);
    if (ends.length) light(ends.map((end) => (ends.length > 1 ? end.role : end.name)));
    const value = hidden(row, column) ? `▨ ${maskedText || "0"}` : fixed(data.get(row, column), 3);
    const place = [
      data.shape[0] > 1 && (rows?.[row].tip ?? `[${row * (data.strides?.[0] ?? 1) + from}]`),
      columns?.[column].tip ?? `[${column * (data.strides?.[1] ?? 1) + from}]`,
    ];
    showTip([...place.filter(Boolean), value].join("  ·  "), event);
  };
  const surface = {
    onpointermove: point,
    onpointerdown: point,
    ...(choose && {
      tabindex: 0,
      role: "application",
      "aria-label": options.name,
      onclick: (event) => choose(...under(event)),
      onkeydown: arrowKeys(chosen, data.shape, choose),
    }),
  };
  return h(
    "g.matrix",
    { "data-shape": data.shape.join("×"), "data-name": options.name },
    cells(options),
    !options.bare && cell[0] >= 25 && cell[1] >= 13 && numbers({ ...options, limit, maskedText }, hidden),
    box(x, y, width, height, `outline ${colour}`),
    h(
      "g",
      rows?.map((entry, row) => box(x, y + row * cell[1], width, cell[1], "band", { "data-lit": entry.lit })),
    ),
    h(
      "g",
      columns?.map((entry, i) => box(x + i * cell[0], y, cell[0], height, "band", { "data-lit": entry.lit })),
    ),
    chosen && box(x + chosen[1] * cell[0], y + chosen[0] * cell[1], ...cell, "cursor moves"),
    box(x, y, width, height, "surface", surface),
    rows && labels.includes("rows") && h("g", rowLabels(options)),
    columns && labels.includes("columns") && columnLabels(options),
    title && caption(x + width / 2, y + height + 13, title, wholeShape(options), colour),
  );
}

/** Of the matrix in the model, of which a long text's picture has only some rows and columns. */
const wholeShape = ({ data, rows, columns }) =>
  data.whole ??
  [rows, columns].map((axis, side) => (axis && isPart(axis) ? countOf(axis) : data.shape[side]));

/**
 * A labelled matrix as a piece for flow.js, with cells as large as `width` allows, up to `most`.
 * It takes the options of `matrix`, but for those that place it.
 */
export function matrixPiece({ width, most = [44, 26], ...options }) {
  const { data, rows, columns, title } = options;
  const x = rows ? Math.ceil(widest(rows)) + 10 : 1;
  const fitted = (spare) => clamp((width - x - spare) / data.shape[1], columns ? 11.5 : 0, most[0]);
  // The last label may slant out beyond the last column.
  const slants = columns && headroom(columns, fitted(1)) > 20;
  const spare = slants
    ? Math.max(1, ...columns.slice(-3).map((entry, i) => entry.width / 2 - 12 * (2 - i)))
    : 1;
  const wide = fitted(spare);
  const tall = columns ? clamp(wide, 14, most[1]) : most[1];
  const y = columns ? headroom(columns, wide) : 1;
  return {
    marks: matrix({ ...options, x, y, cell: [wide, tall] }),
    width: x + wide * data.shape[1] + spare,
    height: y + tall * data.shape[0] + (title ? 24 : 1),
  };
}

export const caption = (x, y, title, shape, colour = "") =>
  text(
    x,
    y,
    [h("tspan", { class: `bold ${colour}` }, rich(title)), h("tspan.shape", ` ${shape.join("×")}`)],
    "middle",
  );

function numbers({ x, y, data, cell, limit, maskedText, digits }, hidden) {
  const printed = range(data.values.length).map((index) => {
    const [row, column] = [Math.floor(index / data.shape[1]), index % data.shape[1]];
    const value = data.values[index];
    const size = Math.abs(value);
    let shown = fixed(
      value,
      digits ?? (size >= 100 ? 0 : cell[0] >= 40 || limit <= 1 ? 2 : size < 10 ? 1 : 0),
    );
    if (cell[0] < 32 && limit <= 1) shown = shown.replace(/^0\./, ".").replace("1.00", "1");
    const lost = !hidden(row, column) && !Number.isFinite(value);
    const dark = !hidden(row, column) && strength(value, limit) > 0.66;
    const style = `middle number ${lost ? "on-chequers" : dark ? "inverse" : strength(value, limit) < 0.05 ? "muted" : ""}`;
    return text(
      (column + 0.5) * cell[0],
      (row + 0.5) * cell[1],
      hidden(row, column) ? maskedText : shown,
      style,
    );
  });
  // Laying out text is slow, so a matrix that moves takes its numbers along as one group.
  return h("g", { transform: `translate(${x} ${y})` }, printed);
}

const sized = (pitch) => (pitch < 13 ? "tiny" : pitch < 15 ? "small" : "");

const rowLabels = ({ x, y, cell, rows }) =>
  rows.map((entry, row) => label(x - 6, y + (row + 0.5) * cell[1], entry, `end row ${sized(cell[1])}`));

function columnLabels({ x, y, cell, columns }) {
  const fits = (entry) => textWidth(entry.label) <= cell[0] + 2;
  const allFit = columns.every(fits);
  return columns.map((entry, column) => {
    const middle = x + (column + 0.5) * cell[0];
    const style = `column ${sized(cell[0])}`;
    const slant = (from) => ({ transform: `rotate(-60 ${middle} ${from})` });
    // Chinese characters always stand upright, with their gloss slanting away above them.
    if (!allFit && !(entry.token.pinyin && fits(entry)))
      return label(middle, y - 6, entry, style, slant(y - 6));
    return h(
      "g",
      label(middle, y - 10, { ...entry, gloss: "" }, `middle ${style}`),
      entry.gloss && text(middle, y - 22, plain(entry.gloss), "gloss", slant(y - 22)),
    );
  });
}

/** `legend` as a piece for flow.js. */
export function legendPiece(options) {
  const left = options.ends ? textWidth(options.ends[0], 12) + 7 : options.limit === undefined ? 13 : 44;
  const right = options.masked ? 131 + textWidth(options.masked, 12) : 89 + left;
  return { marks: legend(left, 8, options), width: left + right, height: 16 };
}

/** The key to the colours: weights from 0 to 1, or signed numbers up to `limit`. */
export function legend(x, y, { limit, masked, ends } = {}) {
  const signed = limit !== undefined || ends;
  const values = range(21).map((step) => (signed ? step / 10 - 1 : step / 20));
  const [low, high] =
    ends ?? (signed ? [-limit, limit].map((end) => fixed(end, limit < 0.5 ? 2 : 1)) : ["0", "1"]);
  return h(
    "g.legend",
    text(x - 5, y, low, "end muted small"),
    box(x, y - 5, 84, 10, "ground"),
    values.map((v, i) => box(x + 4 * i, y - 5, 4, 10, sign(v), { "fill-opacity": strength(v, 1) })),
    text(x + 89, y, high, "muted small"),
    masked && [box(x + 112, y - 6, 14, 12, "masked outlined"), text(x + 131, y, masked, "muted small")],
  );
}
