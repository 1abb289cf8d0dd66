// The encoder's output for a sentence and for the same tokens shuffled.

import { h } from "../../web/draw/dom.js";
import { drawing, sideCurve, sideways, text } from "../../web/draw/draw.js";
import { matrix } from "../../web/draw/matrix.js";
import { clamp, extent, fixed, typical } from "../../web/draw/numbers.js";
import { axis, widest } from "../../web/draw/tokens.js";
import { tabulateTokens } from "../../web/save/save_picture.js";

export default function shuffle({ tokens, order, before, after, change, outputs, verdict }, _state, t) {
  const rows = axis(tokens, "s");
  const moved = order.map((index) => rows[index]);
  const pitch = clamp(300 / rows.length, 13, 34);
  const margin = widest(rows) + 12;
  const wide = (820 - 2 * margin - 90) / 2;
  const [y, second] = [30, 2 * margin + wide + 90];
  const middle = (row) => y + (row + 0.5) * pitch;
  const sheet = {
    y,
    cell: [wide / before.shape[1], pitch],
    limit: Math.min(extent(before, after) * 0.8, 5 * typical(before)),
    title: t("encoder_output"),
  };
  const scale = Math.max(1, extent(change));
  const row = (from, to) => [
    h("path.wire", {
      d: sideCurve(margin + wide + 3, middle(from), second - margin, middle(to)),
      "data-lit": `s${from}`,
    }),
    sideways(850, middle(to) - pitch * 0.3, 180, pitch * 0.6, change.at(to) / scale, "after"),
    text(
      856 + 180 * (Number.isFinite(change.at(to)) ? change.at(to) / scale : 1),
      middle(to),
      fixed(change.at(to), 3),
      "number moves",
    ),
  ];
  tabulateTokens(t("difference"), moved, { [t("difference")]: change });
  return [
    drawing(
      { height: y + rows.length * pitch + 28, label: t("picture"), spot: "shuffle" },
      text(margin, 12, t("in_order"), "bold"),
      text(second, 12, t("shuffled"), "bold"),
      text(850, 12, t("difference"), "bold"),
      order.map(row),
      matrix({ ...sheet, x: margin, data: before, rows, table: t("in_order") }),
      matrix({ ...sheet, x: second, data: after, rows: moved, table: t("shuffled") }),
    ),
    h(
      "div.pair",
      ["in_order", "shuffled"].map((name, i) =>
        h("div", { class: i ? "after" : "before" }, h("span.name", t(name)), h("p", outputs[i])),
      ),
    ),
    verdict && h("p.verdict", t(verdict)),
  ];
}
