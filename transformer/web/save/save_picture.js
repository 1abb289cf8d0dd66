// What every picture offers: its numbers as tables and CSV, and itself as SVG or PNG.

import { showDialog } from "../controls/dialog.js";
import { isolated } from "../draw/direction.js";
import { h } from "../draw/dom.js";
import { fixed, range } from "../draw/numbers.js";
import { before } from "../draw/tokens.js";
import { asCsv, asPng, asSvg, save } from "./files.js";

const [MOST_ROWS, MOST_COLUMNS] = [200, 130]; // on screen; a file has them all

let tables = [];
let remarks = { own: [], ofTheRun: true };
let alterations = [];
let t;

/** show.js calls this before each view. */
export function beginView(words) {
  [tables, remarks, t] = [[], { own: [], ofTheRun: true }, words];
}

/** The lines that say what is switched off, forced or replaced in the page's run. */
export function listInFiles(lines) {
  alterations = lines;
}

/** Add a line to the files of this view's pictures, from the next one on. */
export function remark(line) {
  remarks = { ...remarks, own: [...remarks.own, line] };
}

/** In place of all earlier lines, for a view whose pictures are each of something else. */
export function remarkOnly(...lines) {
  remarks = { own: lines.filter(Boolean), ofTheRun: false };
}

/** This view's pictures do not show the page's run, so their files list none of its alterations. */
export function apartFromTheRun() {
  remarks = { ...remarks, ofTheRun: false };
}

/**
 * Add a table to the Numbers button of the next picture that is drawn.
 * `make` returns { columns, rows }, and runs only when asked.
 */
export function tabulate(title, make) {
  tables.push({ title, make });
}

/** Numbered, so that repeated tokens stay apart and Excel takes none for a number or a date. */
export const placed = (index, text = "") => `[${index + 1}] ${isolated(text)}`.trim();

/** A token, or an axis's entry. The one that stands for the rest of a long text has no number. */
function named(entry, index) {
  const name = entry?.label ?? entry?.text;
  return (entry?.token ?? entry)?.isOthers ? name : placed(index, name);
}

/**
 * A matrix. `rows` and `columns` are axes from tokens.js; a masked cell is left empty.
 * Both are numbered `from` 1, or from 0 where the picture follows a formula that does.
 */
export function tabulateMatrix(title, data, rows, columns, hidden = () => false, from = 1) {
  const names = (axis, side) =>
    range(data.shape[side]).map((i) =>
      named(axis?.[i], axis?.[i].place ?? before(axis ?? []) + i * (data.strides?.[side] ?? 1) + from - 1),
    );
  tabulate(title, () => ({
    columns: ["", ...names(columns, 1)],
    rows: names(rows, 0).map((name, row) => [
      name,
      ...data.at(row).list.map((value, column) => (hidden(row, column) ? null : value)),
    ]),
  }));
}

/** A row for each token, and a column for each list of numbers or words. */
export function tabulateTokens(title, tokens, lists) {
  tabulate(title, () => ({
    columns: ["", ...Object.keys(lists)],
    rows: tokens.map((token, i) => [
      named(token, before(tokens) + i),
      ...Object.values(lists).map((list) => list.at(i)),
    ]),
  }));
}

/** Vectors of one length, by name. */
export function tabulateVectors(title, vectors) {
  tabulate(title, () => ({
    columns: ["", ...range(Math.max(...vectors.map(([, v]) => v.values.length))).map((i) => placed(i))],
    rows: vectors.map(([name, vector]) => [name, ...vector.list]),
  }));
}

/** "Cross-attention · layer 5 · head 1", for one { kind, layer, head } or a list of them. */
function siteName(site, words) {
  const one = ({ kind, layer, head }) =>
    [
      kind && words(`site_${kind}`),
      layer && words("site_layer", { layer }),
      head && words("site_head", { head }),
    ]
      .filter(Boolean)
      .join(" · ");
  return site ? [site].flat().map(one).join(";  ") : "";
}

function fileName(where, title, ending) {
  const name = `${where} ${title.slice(0, 60)}`.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "");
  return `${name || "attention-lab"}.${ending}`;
}

/** The remarks go into the corner cell, so that the table keeps its shape for whatever reads it. */
const withRemarks = ({ columns: [corner, ...columns], rows }, said) => ({
  columns: [[corner, ...said].filter(Boolean).join(" | "), ...columns],
  rows,
});

function showTables(opener, words, label, { where, said }, all, chosen = 0) {
  const { title, make } = all[chosen];
  const table = make();
  const shown = (value) =>
    typeof value === "number" && !Number.isInteger(value)
      ? Math.abs(value) < 5e-4
        ? value.toExponential(1)
        : fixed(value, 4)
      : String(value ?? "");
  const row = ([name, ...values]) =>
    h(
      "tr",
      h("th", { scope: "row" }, shown(name)),
      values.slice(0, MOST_COLUMNS).map((value) => h("td.number", shown(value))),
    );
  const header = table.columns
    .slice(0, MOST_COLUMNS + 1)
    .map((name) => (name ? h("th", { scope: "col" }, name) : h("td")));
  const tabs = all.map((one, index) =>
    h(
      "button",
      {
        type: "button",
        "aria-pressed": index === chosen,
        onclick: () => showTables(opener, words, label, { where, said }, all, index),
      },
      one.title,
    ),
  );
  const csv = {
    type: "button",
    class: "primary",
    onclick: () => save(asCsv(withRemarks(table, said)), fileName(where, title, "csv")),
  };
  const cut = table.rows.length > MOST_ROWS || table.columns.length > MOST_COLUMNS + 1;
  showDialog(
    opener,
    where ? `${where}: ${label}` : label,
    words("close"),
    h(
      "div.controls",
      h("div.tabs", tabs),
      h("button", csv, words("save_csv")),
      cut && h("span.muted", words("only_part")),
    ),
    said.map((line) => h("p.warn", line)),
    h(
      "div.sheet.numbers",
      { tabindex: 0, role: "group", "aria-label": title },
      h("table", h("thead", h("tr", header)), h("tbody", table.rows.slice(0, MOST_ROWS).map(row))),
    ),
  );
}

/** The buttons under a picture. `layers(element)` finds its SVG from one of them. */
export function saveButtons(label, layers, site) {
  const [mine, { own, ofTheRun }, words] = [tables, remarks, t];
  tables = [];
  // The page's notes may be drawn after this picture, so they are read when a button is pressed.
  const about = () => ({ where: siteName(site, words), said: [...own, ...(ofTheRun ? alterations : [])] });
  const action = (name, onclick) =>
    h("button.text", { type: "button", "aria-label": `${name}: ${label}`, onclick }, name);
  const saving = (ending, convert) => async (event) => {
    const paper = getComputedStyle(event.target.parentNode).borderTopColor; // set to the page's colour
    const { where, said } = about();
    const captions = [where, ...said].filter(Boolean);
    save(await convert(layers(event.target), paper, captions), fileName(where, label, ending));
  };
  return h(
    "div.save-picture",
    mine.length > 0 &&
      action(words("numbers_table"), (event) => showTables(event.target, words, label, about(), mine)),
    action("SVG", saving("svg", asSvg)),
    action("PNG", saving("png", asPng)),
  );
}
