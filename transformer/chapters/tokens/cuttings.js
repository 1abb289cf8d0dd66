// One text as each tokenizer cuts it.

import { availableWidth } from "../../web/draw/available_width.js";
import { h } from "../../web/draw/dom.js";
import { box, drawing, plain, text } from "../../web/draw/draw.js";
import { clipped, headline, word, wrapped } from "../../web/draw/large.js";
import { counted, whole } from "../../web/draw/units.js";
import { apartFromTheRun, tabulate } from "../../web/save/save_picture.js";

export default function cuttings({ cuttings: all }, _state, t) {
  apartFromTheRun();
  const { width, narrow } = availableWidth();
  const counts = all.map(({ pieces }) => pieces.length);
  const [least, most] = [Math.min(...counts), Math.max(...counts)];
  const left = narrow ? 0 : 330;
  let bottom = 0;
  const row = (one) => {
    const [top, name] = [bottom, one.names.join(", ")];
    const about = [
      t(`method_${one.method}`),
      t("size", { size: whole(one.size) }),
      one.unknown > 0 && t("unknown", { n: one.unknown }),
    ];
    const more = one.pieces.length - one.tokens.length;
    const tokens = more ? [...one.tokens, { text: `… ${t("more", { count: more })}` }] : one.tokens;
    const laid = wrapped(tokens, left, top + (narrow ? 42 : 3), width - left, { largest: 15 });
    bottom = Math.max(laid.bottom, top + 38) + 7;
    const edge = narrow ? width : left - 14;
    return [
      top > 0 && box(0, top - 3, width, 1, "ground"),
      text(0, top + 11, plain(clipped(name, edge - 60, 15)), "large bold", { "data-tip": name }),
      text(0, top + 29, about.filter(Boolean).join(" · "), "muted small"),
      text(edge, top + 14, String(one.pieces.length), "end huge bold first"),
      tokens.map((token, index) => word(token, laid.places[index])),
    ];
  };
  const rows = all.map(row);
  tabulate(t("picture"), () => ({
    columns: t("columns"),
    rows: all.map((one) => [
      one.names.join(", "),
      one.size,
      one.pieces.length,
      one.unknown,
      one.pieces.join(" · "),
    ]),
  }));
  return [
    headline(
      least === most ? t("same", { tokens: counted(t, "tokens", most) }) : t("says", { least, most }),
      t("try"),
    ),
    drawing({ width, fits: width, height: bottom, label: t("picture") }, rows),
    h("p.muted", t("key")),
  ];
}
