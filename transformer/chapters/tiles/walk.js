// The grid of scores, of which one tile exists at a time, and what one query keeps between tiles.

import { go } from "../../web/address/link.js";
import { player } from "../../web/controls/player.js";
import { choice } from "../../web/controls/widgets.js";
import { half } from "../../web/draw/amounts.js";
import { availableWidth } from "../../web/draw/available_width.js";
import { h } from "../../web/draw/dom.js";
import { box, drawing, line, pressable, text } from "../../web/draw/draw.js";
import { headline } from "../../web/draw/large.js";
import { headroom, matrix } from "../../web/draw/matrix.js";
import { clamp, extent, fixed, range } from "../../web/draw/numbers.js";
import { aboutOthers, axesOf } from "../../web/draw/others.js";
import { countOf, isPart, label, placeOf, spelled, widest } from "../../web/draw/tokens.js";
import { whole } from "../../web/draw/units.js";
import { tabulateVectors } from "../../web/save/save_picture.js";

const SIZES = [2, 3, 4, 8, 16].map((size) => [size, `${size}×${size}`]);

const small = (gap) => (gap > 0 && gap < 0.005 ? gap.toExponential(0).replace("-", "−") : fixed(gap));

/** What the old sums were multiplied by when this tile came in; none if there were none. */
const shrink = (tiles, index) =>
  tiles[index - 1]?.total > 0 ? Math.exp(tiles[index - 1].maximum - tiles[index].maximum) : null;

export default function walk(data, state, t) {
  const { tiles } = data;
  const axes = axesOf({ tokens: data.tokens, kind: data.site.kind }, t);
  const now = Math.min(state.step || 2, tiles.length) - 1;
  const { narrow } = availableWidth();
  const sizes = choice({ name: "tile", label: t("size"), options: SIZES, clears: ["step"] }, state);
  return h(
    "div.stacked",
    { "data-worst": data.worst },
    headline(reading(data, axes, now, t), t(now < tiles.length - 1 ? "try" : "try_more")),
    h("div.controls", player("step", now + 1, tiles.length, 1100, t), !narrow && sizes),
    h(
      "div.two-columns",
      grid(data, axes, now, t),
      h("div.stacked.from-top", kept(tiles, now, t), output(data, now, t)),
    ),
    narrow && sizes,
    aboutOthers(data.tokens[data.site.kind === "decoder" ? "target" : "source"], t),
  );
}

function reading({ tiles, query, worst, agrees }, { queries, keys }, now, t) {
  const { after, token } = queries[query];
  const [tile, factor] = [tiles[now], shrink(tiles, now)];
  const values = {
    token: spelled(after ?? token),
    held: tile.scores.values.length,
    all: whole(countOf(queries) * countOf(keys)),
    maximum: fixed(tile.maximum),
    factor: small(factor ?? 1),
    worst: small(worst),
  };
  if (now === tiles.length - 1)
    return t(
      !agrees ? "differs" : isPart(queries) ? "done_shown" : tiles.length > 1 ? "done" : "one_tile",
      values,
    );
  const happens = !tile.mask.at(query % tiles[0].scores.shape[0]).list.includes(1)
    ? "hidden"
    : factor === null
      ? "first"
      : factor < 1
        ? "rises"
        : "stays";
  return `${t("held", values)} ${t(happens, values)}`;
}

function grid({ tiles, size, query, site }, { queries, keys }, now, t) {
  const left = widest(queries) + 14;
  const cell = clamp(
    Math.floor(Math.min((half() - left - 24) / keys.length, (230 / queries.length) * 1.5)),
    14,
    44,
  );
  const tall = clamp(Math.floor(220 / queries.length), 14, cell);
  const top = headroom(keys, cell) + 22;
  const band = Math.floor(query / size);
  const place = (row, column) => [
    left + column * size * cell,
    top + row * size * tall,
    Math.min(size, keys.length - column * size) * cell,
    Math.min(size, queries.length - row * size) * tall,
  ];
  const empty = (row, column) => {
    const [x, y, width, height] = place(row, column);
    const done = row === band && column < now;
    return [
      box(x + 1, y + 1, width - 2, height - 2, `tile ${done ? "done" : ""}`, { rx: 3 }),
      done && width > 56 && text(x + width / 2, y + height / 2, t("dropped"), "middle muted"),
    ];
  };
  const [x, y, width, height] = place(band, now);
  const column = (entry, index) => {
    const at = left + (index + 0.5) * cell;
    return widest(keys) <= cell + 2
      ? label(at, top - 10, entry, "middle")
      : label(at, top - 6, entry, "", { transform: `rotate(-60 ${at} ${top - 6})` });
  };
  const row = (entry, index) =>
    label(left - 6, top + (index + 0.5) * tall, entry, index === query ? "end bold" : "end", {
      ...pressable(() => go({ query: placeOf(queries, index) }), entry.tip, index === query),
    });
  const frame = {
    width: left + keys.length * cell + (isPart(keys) ? 34 : 24),
    fits: half(),
    height: top + queries.length * tall + 4,
  };
  return drawing(
    { ...frame, label: t("picture"), site },
    text(0, 9, t("grid"), "muted"),
    range(Math.ceil(queries.length / size)).map((down) => tiles.map((_, across) => empty(down, across))),
    matrix({
      x,
      y,
      data: tiles[now].scores,
      mask: tiles[now].mask,
      maskedText: "−∞",
      cell: [cell, tall],
      limit: Math.max(1.01, extent(...tiles.map(({ scores }) => scores))),
      rows: queries.slice(band * size, (band + 1) * size),
      columns: keys.slice(now * size, (now + 1) * size),
      labels: "",
      table: t("picture"),
    }),
    box(x, y, width, height, "cursor accent moves"),
    box(left, top + query * tall, keys.length * cell, tall, "cursor moves"),
    keys.map(column),
    queries.map(row),
  );
}

function kept(tiles, now, t) {
  const first = Math.max(0, Math.min(now - 2, tiles.length - 4));
  const row = ({ maximum, total, gap }, offset) => {
    const [index, factor] = [first + offset, shrink(tiles, first + offset)];
    const cells = [fixed(maximum), factor === null ? "–" : `× ${small(factor)}`, fixed(total), small(gap)];
    return h(
      "tr",
      { class: index === now ? "chosen" : "" },
      h("th", index + 1),
      cells.map((cell) => h("td.number", index <= now ? cell : "")),
    );
  };
  const heads = t("columns").map((name) => h("th", name));
  return h("table", h("thead", h("tr", heads)), h("tbody", tiles.slice(first, first + 4).map(row)));
}

function output({ tiles, plain, site }, now, t) {
  const [middle, step] = [82, half() / plain.values.length];
  const scale = 50 / extent(plain, ...tiles.map((tile) => tile.output));
  const vectors = tiles
    .slice(0, now + 1)
    .map((tile, index) => [t("after_tile", { n: index + 1 }), tile.output]);
  tabulateVectors(t("output"), [...vectors, [t("plain"), plain]]);
  const number = (value, index) => {
    const [x, goal] = [index * step, middle - plain.at(index) * scale];
    if (!Number.isFinite(value + goal)) return box(x, middle - 50, step * 0.8, 100, "no-number");
    const tip = { "data-tip": `${fixed(value, 4)}  ·  ${t("plain")} ${fixed(plain.at(index), 4)}` };
    return [
      box(x, middle - Math.max(value, 0) * scale, step * 0.8, Math.abs(value) * scale, "positive moves", tip),
      line(x, goal, x + step * 0.8, goal, "cursor"),
    ];
  };
  return drawing(
    { width: half(), fits: half(), height: 138, label: t("output"), site },
    text(0, 12, t("bars"), "muted"),
    line(0, middle, half(), middle, "rule"),
    tiles[now].output.list.map(number),
  );
}
