// Each head's columns of W^Q, W^K and W^V; then the heads' outputs side by side, times W^O.

import { arrow, box, drawing, text } from "../../web/draw/draw.js";
import { matrix } from "../../web/draw/matrix.js";
import { clamp, extent, range } from "../../web/draw/numbers.js";
import { attentionAxes, widest } from "../../web/draw/tokens.js";

export default function concat(data, _state, t, read) {
  const { concat: joined, matrices, out, head, heads } = data;
  const [mixer, d_k] = [matrices.w_o, joined.shape[1] / heads];
  const { queries: rows } = attentionAxes(data.tokens, data.kind);
  // Under grouped heads, W^K and W^V have fewer slices, and several query heads share one.
  const slices = (x, y, width, height, count) => {
    const [wide, own] = [width / count, Math.floor(((head - 1) * count) / heads)];
    return [
      range(count).map((index) => [
        box(x + index * wide, y, wide, height, "outline"),
        (wide >= 12 || index === own) &&
          text(
            x + (index + 0.5) * wide,
            y - 9,
            String(index + 1),
            `middle small ${index === own ? "bold" : "muted"}`,
          ),
      ]),
      box(x + own * wide, y, wide, height, "cursor moves"),
    ];
  };
  const slicesOf = (name) => matrices[`w_${name}`].whole[1] / d_k;
  const square = (x, y, size, weights, more) =>
    matrix({
      x,
      y,
      data: weights,
      cell: weights.shape.map((n) => size / n),
      limit: extent(weights) * 0.6,
      ...more,
    });
  const projections = ["q", "k", "v"].map((name, index) => [
    square(150 + 290 * index, 44, 192, matrices[`w_${name}`], {
      colour: name,
      title: `W^${name.toUpperCase()}`,
    }),
    slices(150 + 290 * index, 44, 192, 192, slicesOf(name)),
  ]);

  const pitch = clamp(170 / rows.length, 12, 26);
  const [x, y, tall] = [Math.max(150, widest(rows) + 10), 320, rows.length * pitch];
  const middle = y + Math.max(tall, 150) / 2;
  const sheet = (left, values, more) =>
    matrix({
      x: left,
      y,
      data: values,
      cell: [280 / values.shape[1], pitch],
      limit: extent(values) * 0.8,
      rows,
      ...more,
    });
  return drawing(
    {
      width: x + 870,
      fits: 1060,
      height: y + Math.max(tall, 150) + 30,
      label: t("concat"),
      site: { kind: data.kind, layer: read.layer, head },
    },
    text(0, 12, t(slicesOf("k") < heads ? "shared_matrices" : "own_matrices", { head, d_k }), "bold"),
    projections,
    mixer.strides[0] > 1 && text(1050, 12, t("thinned", { stride: mixer.strides[0] }), "end muted small"),
    text(0, 286, t("joined"), "bold"),
    sheet(x, joined, { title: t("concat") }),
    slices(x, y, 280, tall, heads),
    text(x + 305, middle, "·", "middle large bold"),
    square(x + 330, middle - 75, 150, mixer, { title: "W^O" }),
    arrow(x + 496, middle, x + 560, middle),
    text(x + 528, middle - 12, "+ b", "middle small muted"),
    sheet(x + 576, out, { labels: "", title: t("output") }),
  );
}
