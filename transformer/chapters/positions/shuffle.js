// The encoder's output for a sentence and for the same tokens shuffled.

import { wideOrNarrow } from "../../web/draw/available_width.js";
import { h } from "../../web/draw/dom.js";
import { drawing, sideCurve, sideways, text } from "../../web/draw/draw.js";
import { matrix } from "../../web/draw/matrix.js";
import { clamp, extent, fixed, typical } from "../../web/draw/numbers.js";
import { axis, isPart, widest } from "../../web/draw/tokens.js";
import { tabulateTokens } from "../../web/save/save_picture.js";

export default function shuffle({ tokens, order, before, after, change, outputs, verdict }, _state, t) {
  const rows = axis(tokens, "s");
  const moved = order.map((from, to) => ({
    ...rows[from],
    token: { ...tokens[from], place: tokens[to].place },
  }));
  const { width, narrow } = wideOrNarrow();
  const pitch = narrow ? 19 : clamp(300 / rows.length, 13, 34);
  const margin = widest(rows) + 12;
  const wide = narrow ? width - margin - 116 : (820 - 2 * margin - 90) / 2;
  // On a phone the shuffled sentence stands under the other, and no wires join them.
  const [y, second, down] = narrow ? [30, margin, 60 + rows.length * pitch] : [30, 2 * margin + wide + 90, 0];
  const [bars, longest] = narrow ? [width - 106, 60] : [850, 180];
  const middle = (row) => y + (row + 0.5) * pitch;
  const sheet = {
    y,
    cell: [wide / before.shape[1], pitch],
    limit: Math.min(extent(before, after) * 0.8, 5 * typical(before)),
    title: t("encoder_output"),
  };
  const scale = Math.max(1, extent(change));
  const row = (from, to) => [
    !narrow &&
      h("path.wire", {
        d: sideCurve(margin + wide + 3, middle(from), second - margin, middle(to)),
        "data-lit": `s${from}`,
      }),
    sideways(bars, down + middle(to) - pitch * 0.3, longest, pitch * 0.6, change.at(to) / scale, "after"),
    text(
      bars + 6 + longest * (Number.isFinite(change.at(to)) ? change.at(to) / scale : 1),
      down + middle(to),
      fixed(change.at(to), 3),
      "number moves",
    ),
  ];
  tabulateTokens(t("difference"), moved, { [t("difference")]: change });
  return [
    drawing(
      {
        width,
        fits: width,
        height: down + y + rows.length * pitch + 28,
        label: t("picture"),
        spot: "shuffle",
      },
      text(narrow ? 0 : margin, 12, t("in_order"), "bold"),
      text(narrow ? 0 : second, down + 12, t("shuffled"), "bold"),
      text(narrow ? width : bars, down + 12, t("difference"), narrow ? "end bold" : "bold"),
      order.map(row),
      matrix({ ...sheet, x: margin, data: before, rows, table: t("in_order") }),
      matrix({ ...sheet, x: second, y: y + down, data: after, rows: moved, table: t("shuffled") }),
    ),
    isPart(tokens) && h("p.muted", t("only_here")),
    h(
      "div.pair",
      ["in_order", "shuffled"].map((name, i) =>
        h("div", { class: i ? "after" : "before" }, h("span.name", t(name)), h("p", outputs[i])),
      ),
    ),
    verdict && h("p.verdict", t(verdict)),
  ];
}
