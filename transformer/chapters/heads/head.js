// One head's weights, as a heatmap or as lines between tokens. On its own, this view sets the
// same head on two sentences side by side.

import { go, query } from "../../web/address/link.js";
import { button } from "../../web/controls/widgets.js";
import { availableWidth } from "../../web/draw/available_width.js";
import { h } from "../../web/draw/dom.js";
import { drawing, sideCurve, text, thread } from "../../web/draw/draw.js";
import { clipped } from "../../web/draw/large.js";
import { reduced, sorted, took } from "../../web/draw/left_out.js";
import { headroom, isMasked, matrix } from "../../web/draw/matrix.js";
import { clamp, range } from "../../web/draw/numbers.js";
import { attentionAxes, label, widest } from "../../web/draw/tokens.js";
import { tabulateMatrix } from "../../web/save/save_picture.js";
import { tokensOf } from "./ranking.js";
import { chosenPair, fromAfar, inView, isLong, oneHead } from "./zoom.js";

const [FITS, TALL] = [550, 410];
const UNPINNED = { pin: "", pin_target: null };

/** A grid less the keys that are left out; in self-attention, less the same tokens' rows too. */
export function drawnPart({ weights, mask, parking, kind }, level) {
  const { kept: columns, gone } = sorted(parking, level);
  const rows = kind === "cross" ? range(weights.shape.at(-2)) : columns;
  const part = (tensor) => (gone.length ? reduced(tensor, rows, columns) : tensor);
  return { weights: part(weights), mask: part(mask), rows, columns, gone };
}

/** Of a long text, the tokens around the chosen pair. */
function zoomedPart(head, state) {
  const [sizes, zoom] = [head.weights.shape, state.zoom ?? "all"];
  const chosen = chosenPair(head, head.parking, state);
  const [rows, columns] = inView(sizes, chosen, zoom);
  const [weights, mask] = [head.weights, head.mask].map((one) =>
    zoom === "all" ? one : reduced(one, rows, columns),
  );
  return { weights, mask, rows, columns, gone: [], sizes, chosen, zoom };
}

export function pinButton(state, t, more = {}) {
  const isSame = state.pin === state.text && (state.pin_target ?? "") === (state.target ?? "");
  const pinned = isSame || (["find", "fill"].includes(state.view) && state.pin);
  const pin = () => go({ pin: query().get("text"), pin_target: query().get("target"), ...more });
  const unpin = () => go({ ...UNPINNED, ...more });
  return button(t(pinned ? "unpin" : "pin"), pinned ? unpin : pin, {
    class: "setter",
    "data-tip": t("pin_help"),
  });
}

export function enlarged(grid, layer, head, state, t, prefix = "") {
  const { tokens, kind } = grid;
  const fits = Math.min(FITS, availableWidth().width);
  const whole = { ...grid, ...oneHead(grid, layer, head) };
  const part = isLong(grid) ? zoomedPart(whole, state) : drawnPart(whole, state.leave || "none");
  const { weights, mask, rows, columns, gone, zoom = "words" } = part;
  const axes = attentionAxes(tokens, kind, { glossed: state.gloss === 1 && fits === FITS, prefix });
  const pick = (axis, places) => places.map((place) => ({ ...axis[place], place }));
  const [queries, keys] = [pick(axes.queries, rows), pick(axes.keys, columns)];
  const titles = [t(kind === "encoder" ? "queries" : "queries_decoder"), t(`keys_${kind}`)];
  const draw = zoom !== "words" ? fromAfar : state.style === "lines" ? lines : heatmap;
  if (draw === lines)
    tabulateMatrix(t("weights"), weights, queries, keys, (...cell) => isMasked(weights, mask, ...cell));
  const { width, height, marks } = draw({ ...part, fits, t }, queries, keys, titles, t("weights"));
  const drawnRows = rows.map((row) => whole.weights.at(row));
  return [
    gone.length > 0 && h("p.left-out", took(tokensOf(grid).keys, gone, drawnRows, t)),
    drawing({ width, height, fits, label: titles.join("; "), site: { kind, layer, head } }, marks),
  ];
}

function heatmap({ weights, mask, fits, chosen, sizes }, rows, columns, titles, table) {
  const x = widest(rows) + 14;
  // In whole pixels, so that most keystrokes leave the cells where they are.
  const wide = clamp(Math.floor((fits - x - 40) / columns.length), 13, 52);
  const y = 20 + headroom(columns, wide);
  const cell = [wide, clamp(Math.floor((TALL - y - 24) / rows.length), 13, wide)];
  const bottom = y + rows.length * cell[1];
  const choosing = chosen && {
    chosen: [chosen[0] - rows[0].place, chosen[1] - columns[0].place],
    choose: (row, column) => go({ query: rows[row].place + 1, key: columns[column].place + 1 }),
  };
  const span = (axis) => `${axis[0].place + 1}–${axis.at(-1).place + 1}`;
  const marks = [
    text(fits < FITS ? 0 : x, 9, `${titles[1]} →`, "bold k"),
    matrix({ x, y, data: weights, mask, cell, rows, columns, name: "weights", table, ...choosing }),
    text(0, bottom + 14, `↑ ${titles[0]}`, "bold q"),
    text(
      Math.max(x + columns.length * wide, Math.min(420, fits)),
      bottom + 14,
      sizes ? `${span(rows)} × ${span(columns)}` : weights.shape.join("×"),
      "end shape",
    ),
  ];
  return { width: x + columns.length * wide + 40, height: bottom + 26, marks };
}

function lines({ weights, fits }, queries, keys, titles) {
  const longest = Math.max(queries.length, keys.length);
  const pitch = clamp((TALL - 34) / longest, 15, 40);
  const y = (index, all) => 30 + (index + 0.5 + (longest - all.length) / 2) * pitch;
  const left = widest(queries) + 16;
  const right = Math.max(left + 100, fits - widest(keys) - 16);
  const threads = queries.map((query, row) =>
    keys.map((key, column) => {
      const [weight, d] = [
        weights.get(row, column),
        sideCurve(left, y(row, queries), right, y(column, keys)),
      ];
      return !(weight <= 0.02) && thread(d, weight, `${query.role} ${key.role}`);
    }),
  );
  const end = (entry, x, at, style) => label(x, at, entry, style, { "data-points": entry.role });
  const marks = [
    text(0, 9, titles[0], "bold q"),
    text(fits, fits < FITS ? 24 : 9, titles[1], "end bold k"),
    threads,
    queries.map((entry, index) => end(entry, left - 8, y(index, queries), "end")),
    keys.map((entry, index) => end(entry, right + 8, y(index, keys), "")),
  ];
  return { width: right + widest(keys) + 16, height: 34 + longest * pitch, marks };
}

/** Of a long text, the head that was sent stays until the next one comes. */
export function shownHead(grid, { layer, head }) {
  if (grid.shown) return grid.shown;
  const [layers, heads] = grid.weights.shape;
  return { layer: Math.min(layer, layers), head: Math.min(head, heads) };
}

export default function sameHead({ grids }, state, t, read) {
  const { layer, head } = shownHead(grids.find((grid) => grid.shown) ?? grids[0], state);
  const panels = grids.map((grid, index) =>
    h(
      "div",
      h(
        "p",
        h("span.name", t(index ? "current" : "pinned"), " "),
        h("bdi", clipped(index ? read.text : read.pin, 900, 15)),
      ),
      enlarged(grid, layer, head, state, t, `pin${index}`),
    ),
  );
  return h(
    "section.card",
    h(
      "div.controls",
      h("h2", t("two_sentences", { layer, head })),
      !state.offline && button(t("unpin"), () => go(UNPINNED)),
    ),
    h("div.two-columns", panels),
  );
}
