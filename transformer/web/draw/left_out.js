// Heads with nothing to read park their weight on [CLS], [SEP], a first token or a full stop.
// Those keys can be left out of a drawing. The weights that remain are never rescaled.

import { choice } from "../controls/widgets.js";
import { percent, range, sum, Tensor } from "./numbers.js";
import { spelled } from "./tokens.js";

const LEVELS = ["none", "special", "punctuation"]; // each leaves out what those before it do

/** The positions that stay, and those that go. `parking` has a level, or "", for each key. */
export function sorted(parking, level) {
  const goes = (key) => parking[key] !== "" && LEVELS.indexOf(parking[key]) <= LEVELS.indexOf(level);
  const all = range(parking.length);
  if (all.every(goes)) return { kept: all, gone: [] };
  return { kept: all.filter((key) => !goes(key)), gone: all.filter(goes) };
}

/** These rows and columns of each matrix along the last two axes. */
export function reduced(tensor, rows, columns) {
  const [height, width] = tensor.shape.slice(-2);
  const count = tensor.values.length / (height * width);
  const values = new Float32Array(count * rows.length * columns.length);
  let at = 0;
  for (let one = 0; one < count; one++) {
    for (const row of rows) {
      for (const column of columns) values[at++] = tensor.values[(one * height + row) * width + column];
    }
  }
  return new Tensor([...tensor.shape.slice(0, -2), rows.length, columns.length], values);
}

const names = (tokens) => [...new Set(tokens.map(spelled))].join(" ");

/** What the keys that are `gone` took, as the mean over `rows` of weights. */
export function took(keys, gone, rows, t) {
  if (!gone.length) return "";
  const share = sum(rows.map((row) => sum(gone.map((key) => row.at(key))))) / rows.length;
  return t("left_out", { tokens: names(gone.map((key) => keys[key])), share: percent(share) });
}

export function leaveChoice(keys, parking, level, t) {
  const special = names(keys.filter((_, key) => parking[key] === "special"));
  const options = [
    ["none", t("leave_none")],
    ["special", `“${special}”`],
    ["punctuation", t("leave_punctuation")],
  ].filter(([one]) => one !== "punctuation" || parking.includes(one));
  const shown = level === "punctuation" && !parking.includes(level) ? "special" : level;
  return choice({ name: "leave", label: t("leave"), options }, { leave: shown });
}
