// Both stacks with the shapes that flow through them, beside the parameters of each part.

import { prose } from "../../web/controls/widgets.js";
import { h } from "../../web/draw/dom.js";
import { arrow, box, drawing, text } from "../../web/draw/draw.js";
import { apartFromTheRun, tabulate } from "../../web/save/save_picture.js";

const PITCH = 58;

export default function sizes({ stacks, columns, rows }, _state, t) {
  apartFromTheRun();
  const stack = ({ name, layers, blocks }, side) => {
    const x = 8 + 280 * side;
    const inner = blocks.filter(({ repeated }) => repeated).length;
    tabulate(t(`stack_${name}`, { layers }), () => ({
      columns: ["", ...t("shape_columns")],
      rows: blocks.map(({ part, inside, out }) => [t(`block_${part}`), inside.join("×"), out.join("×")]),
    }));
    const tall = blocks.length > inner + 1;
    const y = (index) => 330 - PITCH * index;
    return [
      box(x - 6, y(inner) - 8, 262, inner * PITCH + 3, "zone", { rx: 10 }),
      text(x, y(blocks.length) + (tall ? 42 : 14), t(`stack_${name}`, { layers }), "bold"),
      blocks.map(({ part, family, inside, out }, index) => [
        box(x, y(index), 250, 40, `kind ${family}`, { rx: 6 }),
        text(x + 10, y(index) + 12, t(`block_${part}`), "bold"),
        text(
          x + 10,
          y(index) + 29,
          inside.length ? `${t(`inside_${family}`)} ${inside.join("×")}` : "",
          "small",
        ),
        text(x + 240, y(index) + 29, `→ ${out.join("×")}`, "end number"),
        index > 0 && arrow(x + 125, y(index) + PITCH, x + 125, y(index) + 41),
      ]),
    ];
  };
  const picture = drawing(
    { width: 550, fits: 550, height: 376, label: t("picture") },
    stacks.map(stack),
    stacks.length > 1 && h("path.wire.k.strong.arrow", { d: "M133 214V190H272V234H287" }),
  );
  const body = rows.map(([name, ...cells]) =>
    h(
      "tr",
      { class: name === "total" ? "chosen" : "" },
      h("th", prose(t(`row_${name}`))),
      cells.map((cell) => h("td.number", cell?.toLocaleString("en") ?? "–")),
    ),
  );
  const header = h(
    "tr",
    h("td"),
    columns.map((name) => h("th.number", t(`column_${name}`))),
  );
  return h(
    "div.two-columns",
    picture,
    h(
      "div.sheet.whole",
      { "data-spot": "parameters", tabindex: 0 },
      h("table", h("thead", header), h("tbody", body)),
    ),
  );
}
