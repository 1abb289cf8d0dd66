// Embedding + position = input, and the waves that the position table is made of.

import { h } from "../../web/draw/dom.js";
import { box, drawing, line, text } from "../../web/draw/draw.js";
import { legend, matrix } from "../../web/draw/matrix.js";
import { clamp, extent, fixed } from "../../web/draw/numbers.js";
import { axis, label, widest } from "../../web/draw/tokens.js";

export default function positions({ tokens, sheets: parts, waves, fine, unlike_formula, limit }, _state, t) {
  const rows = axis(tokens, "s");
  const pitch = clamp(170 / rows.length, 12, 26);
  const left = Math.max(widest(rows) + 12, 44);
  const count = Object.keys(parts).length;
  const wide = (1096 - left - (count - 1) * 44) / count;
  const [y, tall] = [26, rows.length * pitch];
  const sheets = Object.entries(parts).map(([point, data], index) => {
    const name = point.replace("positions", "position");
    const x = left + index * (wide + 44);
    const [title, about] = t(`sheet_${name}`);
    return [
      box(x - 5, 1, wide + 9, y + tall + 24, "area", { rx: 8, "data-spot": name }),
      text(x + wide / 2, 12, about, "middle muted"),
      matrix({
        x,
        y,
        data,
        cell: [wide / data.shape[1], pitch],
        limit,
        rows,
        labels: index ? "" : "rows",
        title,
        name,
        from: 0,
      }),
      index > 0 && text(x - 22, y + tall / 2, index < count - 1 ? "+" : "=", "middle huge"),
    ];
  });

  const top = y + tall + 84;
  const step = Math.max(880 / rows.length, Math.min(widest(rows) + 6, 64));
  const x = (position) => 200 + step * (position + 0.5);
  const lanes = waves.map(({ dimension, period, curve }, lane) => {
    const middle = top + 22 + 46 * lane;
    const swing = period ? 17 : 17 / extent(curve);
    const d = curve.list.map((value, i, all) =>
      Number.isFinite(value)
        ? `${Number.isFinite(all[i - 1]) ? "L" : "M"}${x(i / fine).toFixed(1)} ${(middle - swing * value).toFixed(1)}`
        : "",
    );
    const dot = (entry, position) => {
      const value = curve.at(position * fine);
      const marks = { "data-lit": entry.name, "data-points": entry.name, "data-tip": fixed(value, 3) };
      if (!Number.isFinite(value)) return box(x(position) - 6, middle - 17, 12, 34, "no-number", marks);
      return h("circle.dot", {
        cx: x(position),
        cy: middle - swing * value,
        r: 4.5,
        class: value < 0 ? "negative" : "positive",
        ...marks,
      });
    };
    return [
      text(0, middle - 7, t("dimension", { dimension }), "bold"),
      period &&
        text(0, middle + 9, t("period", { period: fixed(period, period < 100 ? 1 : 0) }), "muted small"),
      line(200, middle, x(rows.length - 0.5), middle, "rule"),
      h("path.wire.strong", { d: d.join("") }),
      rows.map(dot),
    ];
  });
  const bottom = top + 46 * waves.length;
  const columns = rows.map((entry, position) => [
    box(x(position) - step / 2, top, step, bottom - top + 40, "lane", {
      rx: 5,
      "data-lit": entry.name,
      "data-points": entry.name,
    }),
    text(x(position), bottom + 10, String(position), "middle muted small"),
    label(x(position), bottom + 28, entry, "middle"),
  ]);
  return drawing(
    { width: x(rows.length - 0.5), height: bottom + 42, label: t("picture") },
    sheets,
    legend(970, y + tall + 40, { limit }),
    text(0, top - 18, t(unlike_formula ? "no_waves" : "waves"), "bold"),
    waves.length > 0 && [text(190, bottom + 10, "pos", "end muted small"), columns],
    lanes,
  );
}
