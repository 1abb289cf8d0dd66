// Embedding + position = input, and the waves that the position table is made of.

import { wideOrNarrow } from "../../web/draw/available_width.js";
import { h } from "../../web/draw/dom.js";
import { box, drawing, line, text } from "../../web/draw/draw.js";
import { flow, stack, wordsPiece } from "../../web/draw/flow.js";
import { legendPiece, matrix } from "../../web/draw/matrix.js";
import { clamp, extent, fixed } from "../../web/draw/numbers.js";
import { axis, before, label, widest } from "../../web/draw/tokens.js";

export default function positions(data, _state, t) {
  const { width, narrow } = wideOrNarrow();
  const rows = axis(data.tokens, "s");
  const title = wordsPiece(t(data.unlike_formula ? "no_waves" : "waves"), width, "bold");
  const pieces = [
    sheets(data, rows, width, narrow, t),
    legendPiece({ limit: data.limit }),
    title,
    data.waves.length > 0 && lanes(data, rows, width, narrow, t),
  ];
  const { marks, ...size } = stack(pieces, 10);
  return drawing({ ...size, fits: width, label: t("picture") }, marks);
}

/** Side by side, or on a phone one under another, each with the tokens' names. */
function sheets({ sheets: parts, limit }, rows, width, narrow, t) {
  const pitch = narrow ? 15 : clamp(170 / rows.length, 12, 26);
  const names = Math.max(widest(rows) + 12, 44);
  const count = Object.keys(parts).length;
  const wide = narrow ? width - 5 - names : (width - 5 - names - (count - 1) * 44) / count;
  const [y, tall] = [26, rows.length * pitch];
  const sheet = ([point, data], index) => {
    const name = point.replace("positions", "position");
    const x = narrow || !index ? names : 39;
    const [title, about] = t(`sheet_${name}`);
    const labels = narrow || !index ? "rows" : "";
    const marks = [
      box(x - 5, 1, wide + 9, y + tall + 24, "area", { rx: 8, "data-spot": name }),
      text(x + wide / 2, 12, about, "middle muted"),
      matrix({ x, y, data, cell: [wide / data.shape[1], pitch], limit, rows, labels, title, name, from: 0 }),
      index > 0 && text(x - 22, narrow ? 4 : y + tall / 2, index < count - 1 ? "+" : "=", "middle huge"),
    ];
    return { marks, width: x + wide + 5, height: y + tall + 26 };
  };
  return flow(Object.entries(parts).map(sheet), width, { gap: 0, lineGap: 4 });
}

/** A wave's name stands before it, or on a phone above it. */
function lanes({ waves, fine }, rows, width, narrow, t) {
  const [left, pitch] = narrow ? [28, 60] : [200, 46];
  const step = Math.max(
    (width - left - (narrow ? 0 : 20)) / rows.length,
    narrow ? 13 : Math.min(widest(rows) + 6, 64),
  );
  const x = (position) => left + step * (position + 0.5);
  const drawn = waves.map(({ dimension, period, curve }, lane) => {
    const middle = pitch * (lane + 1) - 24;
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
      text(0, middle - (narrow ? 30 : 7), t("dimension", { dimension }), "bold"),
      period &&
        text(
          narrow ? width : 0,
          middle + (narrow ? -30 : 9),
          t("period", { period: fixed(period, period < 100 ? 1 : 0) }),
          `muted small ${narrow ? "end" : ""}`,
        ),
      line(left, middle, x(rows.length - 0.5), middle, "rule"),
      h("path.wire.strong", { d: d.join("") }),
      rows.map(dot),
    ];
  });
  const bottom = pitch * waves.length;
  const turned = narrow && widest(rows) > step;
  const height = bottom + (turned ? 26 + widest(rows) : 42);
  const columns = rows.map((entry, position) => [
    box(x(position) - step / 2, 0, step, height - 2, "lane", {
      rx: 5,
      "data-lit": entry.name,
      "data-points": entry.name,
    }),
    text(x(position), bottom + 10, String(before(rows) + position), "middle muted small"),
    turned
      ? label(x(position), bottom + 22, entry, "end", {
          transform: `rotate(-90 ${x(position)} ${bottom + 22})`,
        })
      : label(x(position), bottom + 28, entry, "middle"),
  ]);
  const marks = [text(left - 6, bottom + 10, "pos", "end muted small"), columns, drawn];
  return { marks, width: x(rows.length - 0.5), height };
}
