// The whole grid of scores beside one tile, to scale, and the bytes of each.

import { amounts, half } from "../../web/draw/amounts.js";
import { h } from "../../web/draw/dom.js";
import { arrow, box, drawing, text } from "../../web/draw/draw.js";
import { headline } from "../../web/draw/large.js";
import { counted, inBytes, whole } from "../../web/draw/units.js";
import { apartFromTheRun, tabulate } from "../../web/save/save_picture.js";

export default function memory(data, _state, t) {
  apartFromTheRun();
  const { length, own_length: own, heads, tile } = data;
  const values = { n: whole(length), tile, heads, plain: inBytes(data.plain), tiled: inBytes(data.tiled) };
  const names = ["plain", "tiled", "vectors"];
  const rows = names.map((name, index) => ({
    name: t("rows")[index],
    amount: data[name],
    shown: inBytes(data[name]),
    marked: name === "tiled",
  }));
  const bars = amounts(t("bytes", values), "B", rows, 56);
  const [left, big] = [150, Math.min(250, half() - 152)];
  const side = Math.max(1, (big * tile) / length);
  tabulate(t("picture"), () => ({
    columns: ["", t("scores")],
    rows: [
      [t("rows")[0], length ** 2],
      [t("rows")[1], tile ** 2],
    ],
  }));
  const square = drawing(
    { width: half(), fits: half(), height: big + 28, label: t("picture") },
    box(left, 4, big, big, "tile done"),
    box(left, 4, side, side, "positive moves"),
    text(left - 30, 14, t("one_tile", values), "end bold"),
    arrow(left - 26, 13, left - 2, 6),
    text(left + big / 2, big + 18, t("all", values), "middle"),
  );
  const yours = t("yours", { tokens: counted(t, "tokens", own), scores: whole(own ** 2) });
  return h(
    "div.stacked",
    headline(t(length > tile ? "says" : "fits", values), t("try")),
    h("div.two-columns", square, h("div.stacked.from-top", bars, h("p.muted", yours))),
  );
}
