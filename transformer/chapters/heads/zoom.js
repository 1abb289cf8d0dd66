// One head on a long text: a matrix that zooms in on a chosen pair of tokens.

import { go } from "../../web/address/link.js";
import { choice } from "../../web/controls/widgets.js";
import { h } from "../../web/draw/dom.js";
import { arrowKeys, box, plain, text } from "../../web/draw/draw.js";
import { clipped } from "../../web/draw/large.js";
import { showTip } from "../../web/draw/light.js";
import { isMasked, thumbnails } from "../../web/draw/matrix.js";
import { argmax, clamp, fixed, range, Tensor } from "../../web/draw/numbers.js";
import { tabulateMatrix } from "../../web/save/save_picture.js";

const LONG = 80; // as in runs/excerpt.py
const SIDES = { all: Infinity, near: 80, words: 16 }; // the tokens along a side, at each zoom
const BLOCKS = 104; // the most that are drawn along a side

export const isLong = (grid) => Boolean(grid.shown) || Math.max(...grid.weights.shape.slice(-2)) > LONG;

/** At most `most` rows and columns of each matrix. A block has its largest number. */
export function largestInBlocks({ shape, values }, most) {
  const [height, width] = shape.slice(-2);
  const [tall, wide] = [Math.ceil(height / most), Math.ceil(width / most)];
  const [rows, columns] = [Math.ceil(height / tall), Math.ceil(width / wide)];
  const count = values.length / (height * width);
  const blocks = new Float32Array(count * rows * columns);
  for (let one = 0, at = 0; one < count; one++) {
    for (let row = 0; row < height; row++) {
      const first = (one * rows + Math.floor(row / tall)) * columns;
      for (let column = 0; column < columns; column++) {
        let largest = blocks[first + column];
        const end = at + Math.min(wide, width - column * wide);
        for (; at < end; at++) largest = Math.max(largest, values[at]);
        blocks[first + column] = largest;
      }
    }
  }
  return Object.assign(new Tensor([...shape.slice(0, -2), rows, columns], blocks), { block: [tall, wide] });
}

/** The { weights, mask } of a head. A page that was sent only one keeps to that. */
export function oneHead(grid, layer, head) {
  const { shown } = grid;
  if (!shown) return { weights: grid.weights.at(layer - 1).at(head - 1), mask: grid.mask.at(layer - 1) };
  if (!shown.mask) {
    shown.mask = new Tensor(shown.weights.shape, new Uint8Array(shown.weights.values.length));
    for (const [row, reach] of shown.reach.values.entries()) shown.mask.at(row).values.fill(1, 0, reach);
  }
  return shown;
}

/**
 * The [query, key] that the address names, from 0. What it leaves open goes to the strongest link,
 * leaving aside the keys that heads park on.
 */
export function chosenPair({ weights: { shape, values } }, parking, { query = 0, key = 0 }) {
  const [rows, columns] = shape;
  const row = Math.min(query, rows) - 1;
  if (row >= 0 && key > 0) return [row, Math.min(key, columns) - 1];
  const words = range(columns).filter((column) => !parking[column]);
  let [pair, most] = [[Math.max(row, 0), 0], -1];
  for (const asking of row < 0 ? range(rows) : [row]) {
    for (let i = 0; i < words.length; i++) {
      const weight = values[asking * columns + words[i]];
      if (Number.isNaN(weight)) return [asking, words[i]];
      if (weight > most) [pair, most] = [[asking, words[i]], weight];
    }
  }
  return pair;
}

/** The rows and the columns in view. */
export function inView(shape, pair, zoom = "all") {
  return shape.map((length, side) => {
    const count = Math.min(length, SIDES[zoom]);
    const first = clamp(pair[side] - Math.floor(count / 2), 0, length - count);
    return range(count).map((place) => first + place);
  });
}

export function zoomChoice(state, t) {
  const options = Object.entries(SIDES).map(([name, count]) => [name, t(`zoom_${name}`, { count })]);
  return choice({ name: "zoom", label: t("zoom"), options }, { zoom: state.zoom ?? "all" });
}

/** More tokens than can be labelled. A click zooms in, and pointing names a block's strongest pair. */
export function fromAfar({ weights, mask, fits, chosen, zoom, sizes, t }, rows, columns, titles, table) {
  const [x, y] = [96, 48];
  const size = Math.min(fits - x - 24, 330);
  const [data, seen] = [weights, mask].map((one) => largestInBlocks(one, BLOCKS));
  const pitch = data.shape.map((count, side) => size / count / data.block[side]);
  const axes = [rows, columns];
  tabulateMatrix(table, weights, rows, columns, (...cell) => isMasked(weights, mask, ...cell));

  const under = (event) => {
    const area = event.currentTarget.getBoundingClientRect();
    const shares = [(event.clientY - area.top) / area.height, (event.clientX - area.left) / area.width];
    const [down, across] = shares.map((share, side) => {
      const first = clamp(Math.floor(share * data.shape[side]), 0, data.shape[side] - 1) * data.block[side];
      return range(Math.min(data.block[side], axes[side].length - first)).map((step) => first + step);
    });
    const cells = down.flatMap((row) => across.map((column) => [row, column]));
    return cells[argmax(cells.map((cell) => weights.get(...cell)))];
  };
  const point = (event) => {
    const cell = under(event);
    const ends = cell.map((at, side) => `[${axes[side][at].place + 1}] ${axes[side][at].tip}`);
    const value = isMasked(weights, mask, ...cell) ? "▨ 0" : fixed(weights.get(...cell), 3);
    showTip([...ends, value].join("  ·  "), event);
  };
  const closer = { all: Math.max(...sizes) > 2 * SIDES.near ? "near" : "words", near: "words" }[zoom];
  const onclick = (event) => {
    const [query, key] = under(event).map((at, side) => axes[side][at].place + 1);
    go({ query, key, zoom: closer });
  };
  const onkeydown = arrowKeys(chosen, sizes, (query, key) => go({ query: query + 1, key: key + 1 }));

  const ticks = (axis, count) => [
    ...new Set(range(count).map((tick) => Math.round((tick * (axis.length - 1)) / (count - 1)))),
  ];
  const middle = (at, side) => [y, x][side] + (at + 0.5) * pitch[side];
  const [down, across] = chosen.map((place, side) => middle(place - axes[side][0].place, side));
  const named = ({ token }) => plain(clipped(token.text, 52, 12));
  const marks = [
    text(0, 9, `${titles[1]} →`, "bold k"),
    h("g.still", thumbnails([{ x, y, data, mask: seen }], size)),
    box(x, y, size, size, "outline"),
    ticks(rows, 9).map((at) => [
      text(x - 32, middle(at, 0), named(rows[at]), "end small"),
      text(x - 5, middle(at, 0), String(rows[at].place + 1), "end muted small"),
    ]),
    ticks(columns, size < 300 ? 4 : 5).map((at) => [
      text(middle(at, 1), y - 22, named(columns[at]), "middle small"),
      text(middle(at, 1), y - 8, String(columns[at].place + 1), "middle muted small"),
    ]),
    box(across - 6, down - 6, 12, 12, "cursor moves", { rx: 6 }),
    box(x, y, size, size, "surface", {
      tabindex: 0,
      role: "application",
      "aria-label": t("choose_pair"),
      "data-shape": weights.shape.join("×"),
      onpointermove: point,
      onclick,
      onkeydown,
    }),
    text(0, y + size + 14, `↑ ${titles[0]}`, "bold q"),
    text(0, y + size + 31, t(Math.max(...data.block) > 1 ? "zoom_blocks" : "zoom_cells"), "muted small"),
    text(x + size, y + size + 31, sizes.join("×"), "end shape"),
  ];
  return { width: x + size + 24, height: y + size + 42, marks };
}
