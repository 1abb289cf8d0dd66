// Every head of every layer, and one of them enlarged.

import { go } from "../../web/address/link.js";
import { button, choice, flip, isOff, keepOnly, offSwitch } from "../../web/controls/widgets.js";
import { availableWidth } from "../../web/draw/available_width.js";
import { h } from "../../web/draw/dom.js";
import { arrowKeys, box, drawing, pressable, text } from "../../web/draw/draw.js";
import { headline } from "../../web/draw/large.js";
import { leaveChoice } from "../../web/draw/left_out.js";
import { isMasked, legend, thumbnails } from "../../web/draw/matrix.js";
import { argmax, percent, range } from "../../web/draw/numbers.js";
import { attentionAxes, spelled } from "../../web/draw/tokens.js";
import { placed, tabulate } from "../../web/save/save_picture.js";
import { drawnPart, enlarged, pinButton, shownHead } from "./head.js";
import { hasHead, tokensOf } from "./ranking.js";
import { reading } from "./reading.js";
import { chosenPair, isLong, largestInBlocks, oneHead, zoomChoice } from "./zoom.js";

const [FITS, MARGIN, SQUARES] = [530, 34, 20];

/** A deep model's layers go into two or three blocks side by side, if that makes the squares larger. */
function layout(layers, count, width, height) {
  const pitches = [1, 2, 3].map((n) =>
    Math.min(72, (width / n - MARGIN) / count, height / Math.ceil(layers / n)),
  );
  const blocks = argmax(pitches) + 1;
  const [pitch, depth] = [pitches[blocks - 1], Math.ceil(layers / blocks)];
  const corner = (row, column) => [
    MARGIN + Math.floor(row / depth) * (MARGIN + count * pitch) + column * pitch,
    40 + (row % depth) * pitch,
  ];
  return { pitch, depth, corner, size: pitch - (pitch > 38 ? 7 : 4) };
}

/** The [layer, head] of each, from 0. */
function everyHead(data) {
  const [layers, count] = (data.thumbnails ?? data).weights.shape;
  const places = range(layers).flatMap((layer) => range(count).map((head) => [layer, head]));
  return places.filter((place) => hasHead(data, ...place));
}

export default function heads(data, state, t) {
  const { kind, parking } = data;
  const long = isLong(data);
  if (long) data.thumbnails ??= inBlocks(data);
  const [layers, count] = (data.thumbnails ?? data).weights.shape;
  const [layer, head] = [Math.min(state.layer, layers), Math.min(state.head, count)];
  const code = (...place) => ["head", kind, ...place].join(".");
  const width = Math.min(FITS, availableWidth().width);
  const { pitch, depth, corner, size } = layout(layers, count, width, width < FITS ? 620 : 380);
  const choose = (row, column) => hasHead(data, row, column) && go({ layer: row + 1, head: column + 1 });
  const level = state.leave || "none";

  // Choosing another head changes none of these, so they are made once for each sentence.
  const made = `${width} ${long || level}`;
  if (data.colours?.made !== made) {
    const { weights, mask } = data.thumbnails ?? drawnPart(data, level);
    const tile = ([row, column]) => {
      const [x, y] = corner(row, column);
      return { x, y, data: weights.at(row).at(column), mask: mask.at(row) };
    };
    const marks = h("g.still", thumbnails(everyHead(data).map(tile), size));
    data.colours = { made, marks };
  }

  const thumbnail = (row, column) => {
    const [x, y] = corner(row, column);
    const off = isOff(state, code(row + 1, column + 1));
    const name = t("head_name", { layer: row + 1, head: column + 1 });
    const onclick = (event) =>
      event.shiftKey ? flip(state, code(row + 1, column + 1)) : choose(row, column);
    return h(
      "g.thumbnail",
      { class: off ? "silent" : "", onclick, "data-tip": name, "data-head": `${row + 1}.${column + 1}` },
      box(x, y, size, size, "outline touch"),
      off && text(x + size / 2, y + size / 2, size < 30 ? "×" : t("off"), "middle bold warn"),
    );
  };
  const [x, y] = corner(layer - 1, head - 1);
  tabulate(t("picture"), () => (long ? tableOfBlocks : tableOfWeights)(data, t));
  const number = pitch < 20 ? "middle tiny" : "middle";
  // Numbers of two digits need more room than the smallest squares have.
  const numbered = range(count).filter((column) => pitch >= 16 || count < 10 || column % 4 === 0);
  const headings = (first) => [
    text(corner(first, 0)[0] + (count * pitch) / 2, 8, t("head"), "middle muted small"),
    text(corner(first, 0)[0] - MARGIN, 28, t("layer"), "muted small"),
    numbered.map((column) => text(corner(first, column)[0] + size / 2, 28, String(column + 1), number)),
  ];
  const [foot, masked] = [
    54 + depth * pitch,
    (data.thumbnails ?? data).mask.values.includes(0) && t("masked"),
  ];
  const hint = masked && width < FITS ? foot + 18 : foot;
  const grid = drawing(
    { width, fits: width, height: hint + 12, label: t("picture"), spot: "grid", site: { kind } },
    range(Math.ceil(layers / depth)).map((block) => headings(block * depth)),
    range(layers).map((row) =>
      text(
        corner(row, 0)[0] - 18,
        corner(row, 0)[1] + size / 2,
        String(row + 1),
        number,
        pressable(() => choose(row, head - 1), `${t("layer")} ${row + 1}`),
      ),
    ),
    data.colours.marks,
    h(
      "g",
      {
        tabindex: 0,
        role: "application",
        "aria-label": t("choose_head"),
        onkeydown: arrowKeys([layer - 1, head - 1], [layers, count], choose),
      },
      everyHead(data).map((place) => thumbnail(...place)),
    ),
    box(x - 2, y - 2, size + 4, size + 4, "cursor accent moves", { rx: 3 }),
    legend(46, foot, { masked }),
    text(width, hint, t("grid_hint"), "end muted small"),
  );

  const shown = shownHead(data, state);
  const site = { kind, layer: shown.layer, head: shown.head };
  const [own, weights] = [code(site.layer, site.head), oneHead(data, site.layer, site.head)];
  const pair = chosenPair(weights, parking, long ? state : {});
  const styles = ["heatmap", "lines"].map((name) => [name, t(name)]);
  const style = choice({ name: "style", label: t("style"), options: styles, unnamed: true }, state);
  const panel = h(
    "div",
    { "data-spot": "enlarged", "data-showing": `${site.layer}.${site.head}` },
    h(
      "div.controls",
      h("h2", t("head_name", site)),
      !long && style,
      offSwitch(state, own, t("switch_off")),
      pinButton(state, t),
    ),
    long && h("div.controls", zoomChoice(state, t), state.zoom === "words" && style),
    enlarged(data, site.layer, site.head, state, t),
    button(t("keep_only"), () => keepOnly(state, code(site.layer), own), {
      class: "setter keep-only",
      "data-tip": t("keep_only_help"),
    }),
  );
  const { queries, keys } = tokensOf(data);
  const below = long
    ? h("p.muted", t("in_blocks"))
    : h("div.controls.leave", leaveChoice(keys, parking, level, t));
  const [query, key] = [queries[pair[0]], keys[pair[1]]].map(spelled);
  const link = t("strongest", { ...site, query, key, share: percent(weights.weights.get(...pair)) });
  return [
    state.view === "jobs" && !long
      ? h("h2", t("all_of_them", { count: layers * count }))
      : headline(link, t("try_another")),
    h("div.two-columns", h("div", grid, below), panel),
    long && reading(data, weights, pair, site, state, t),
  ];
}

/** What runs/survey.py sends to a page, for a file that holds every weight. */
const inBlocks = ({ weights, mask }) => ({
  weights: largestInBlocks(weights, SQUARES),
  mask: largestInBlocks(mask, SQUARES),
});

function tableOfWeights(data, t) {
  const axes = attentionAxes(data.tokens, data.kind);
  const rowsOf = (row, column) => {
    const [weights, mask] = [data.weights.at(row).at(column), data.mask.at(row)];
    return axes.queries.map((entry, i) => [
      placed(i, entry.label),
      row + 1,
      column + 1,
      ...weights.at(i).list.map((weight, key) => (isMasked(weights, mask, i, key) ? null : weight)),
    ]);
  };
  return {
    columns: ["", t("layer"), t("head"), ...axes.keys.map((entry, i) => placed(i, entry.label))],
    rows: everyHead(data).flatMap((place) => rowsOf(...place)),
  };
}

function tableOfBlocks(data, t) {
  const { weights } = data.thumbnails;
  const [rows, columns] = weights.shape.slice(-2);
  const block = (index) => t("block", { number: index + 1 });
  const rowsOf = (layer, head) =>
    range(rows).map((row) => [block(row), layer + 1, head + 1, ...weights.at(layer).at(head).at(row).list]);
  return {
    columns: ["", t("layer"), t("head"), ...range(columns).map(block)],
    rows: everyHead(data).flatMap((place) => rowsOf(...place)),
  };
}
