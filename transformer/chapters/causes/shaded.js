// A whole text as it is read, each token shaded by how much it helped or hindered.

import { drawing, paragraph } from "../../web/draw/draw.js";
import { fixed } from "../../web/draw/numbers.js";
import { runningText } from "../../web/draw/shaded_text.js";
import { tabulateTokens } from "../../web/save/save_picture.js";

/** A value of null was not measured. The tokens in `outlined` are those that the table has. */
export function shaded({ title, tokens, values, width, outlined: [first, stop], choose }, t) {
  const limit = Math.max(0, ...values.filter(Number.isFinite).map(Math.abs)) || 1;
  const heading = paragraph(0, 9, t("shades", { title, limit: fixed(limit) }), width - 20, "muted small");
  const entries = tokens.map((token, at) => ({
    token,
    weight: values[at],
    role: first <= at && at < stop ? "in-table" : "",
    choose: choose && (() => choose(at)),
  }));
  const { marks, bottom } = runningText(entries, 15 * heading.length + 8, width, limit);
  tabulateTokens(title, tokens, { [title]: values });
  return drawing({ width, fits: width, height: bottom, label: title }, heading, marks);
}
