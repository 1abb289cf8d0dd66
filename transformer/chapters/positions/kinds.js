// Three kinds of positions side by side: each one's table, and how alike it makes two positions.

import { box, drawing, paragraph, text } from "../../web/draw/draw.js";
import { legend, matrix } from "../../web/draw/matrix.js";
import { extent, range } from "../../web/draw/numbers.js";
import { axis } from "../../web/draw/tokens.js";
import { apartFromTheRun } from "../../web/save/save_picture.js";
import { turning } from "./turning.js";

export default function kinds({ turning: pair, panels, own }, state, t) {
  apartFromTheRun();
  const turned = turning(pair, state, t);
  const panel = ({ kind, table, alike }, index) => {
    const [x, count] = [index * 368, table.shape[0]];
    const places = axis(
      range(count).map((n) => ({ text: String(n) })),
      "p",
    );
    const [name, about, what] = t(`kind_${kind}`);
    const cell = [300 / table.shape[1], 11.5];
    return [
      box(x + 1, 1, 360, 440, "zone", { rx: 10, "data-spot": kind }),
      text(x + 14, 20, name, "bold large"),
      paragraph(x + 14, 42, about, 334),
      matrix({
        x: x + 40,
        y: 92,
        data: table,
        cell,
        limit: extent(table) * (kind === "sinusoidal" ? 1 : 0.7),
        rows: places,
        title: what,
        from: 0,
      }),
      matrix({
        x: x + 40,
        y: 310,
        data: alike,
        cell: [7.5, 7.5],
        rows: places,
        columns: places,
        labels: "",
        from: 0,
        name: `${name}: ${t("alike")}`,
      }),
      text(x + 172, 320, t("alike"), "bold small"),
      paragraph(x + 172, 340, t(`alike_${kind}`), 180),
    ];
  };
  const tables = drawing(
    { height: 470, label: t("picture") },
    panels.map(panel),
    text(0, 458, t(own ? "learned_own" : "learned_recorded"), "muted small"),
    legend(950, 458, { ends: [t("negative"), t("positive")] }),
  );
  return [turned, tables];
}
