// One token through the feed-forward network, and which neurons fire for every token.

import { arrow, drawing, stage, text } from "../../web/draw/draw.js";
import { legend, matrix } from "../../web/draw/matrix.js";
import { clamp, extent, sum } from "../../web/draw/numbers.js";
import { axis, widest } from "../../web/draw/tokens.js";
import { tabulateVectors } from "../../web/save/save_picture.js";
import { sublayerOf, tokenRow } from "./norm.js";

export default function ffn(data, state, t, read) {
  const { chosen, right, marks } = tokenRow(data, state, t);
  const { input, hidden, activation, out } = data;
  const [d_model, d_ff] = [input.shape[1], hidden.shape[1]];
  const fired = (index) => sum(hidden.at(index).list.map((value) => Math.max(0, Math.sign(value))));
  const limit = extent(hidden.at(chosen));
  const tile = (x, width, vectors, scale, title) => {
    const folded = vectors.at(chosen).folded(16);
    return [
      matrix({
        x,
        y: 120,
        data: folded,
        cell: [width / folded.shape[1], 128 / folded.shape[0]],
        limit: scale,
        bare: true,
      }),
      text(x + width / 2, 261, `${title} · ${vectors.shape[1]}`, "middle bold"),
    ];
  };
  const step = (x, width, name, shape) => [
    arrow(x + 6, 184, x + width - 6, 184),
    text(x + width / 2, 170, name, "middle bold"),
    text(x + width / 2, 199, shape, "middle shape"),
  ];
  const values = { d_model, d_ff, fired: fired(chosen) };
  const rows = axis(data.tokens, data.side);
  const [left, pitch] = [widest(rows) + 12, clamp(140 / rows.length, 12, 22)];
  const bottom = 312 + rows.length * pitch;
  const named = [
    ["x", input],
    [t("hidden"), hidden],
    [t("activation"), activation],
    ["FFN(x)", out],
  ];
  tabulateVectors(
    t("picture"),
    named.map(([name, vectors]) => [name, vectors.at(chosen)]),
  );
  return drawing(
    { width: right, height: bottom + 26, label: t("picture"), spot: "ffn", site: sublayerOf(read) },
    marks,
    [
      ["widen", 0, 420],
      ["relu", 546, 250],
      ["narrow", 860, 236],
    ].map(([name, x, width], index) => stage(x, 60, index + 1, t(`stage_${name}`, values), width)),
    tile(20, 64, input, extent(input.at(chosen)), "x"),
    step(84, 110, "· W₁ + b₁", `${d_model}×${d_ff}`),
    tile(194, 256, hidden, limit, t("hidden")),
    step(450, 96, ...t("bend")),
    tile(546, 256, activation, extent(activation.at(chosen)), t("activation")),
    step(802, 130, "· W₂ + b₂", `${d_ff}×${d_model}`),
    tile(932, 64, out, extent(out.at(chosen)), "FFN(x)"),
    text(0, 296, t("who_fires"), "bold"),
    legend(940, 296, { ends: [t("negative"), t("positive")] }),
    matrix({
      x: left,
      y: 312,
      data: activation,
      cell: [(1010 - left) / d_ff, pitch],
      limit: extent(activation) / 2,
      rows,
      title: t("activation"),
    }),
    rows.map((_, index) =>
      text(
        1096,
        312 + (index + 0.5) * pitch,
        t("fired", { count: fired(index) }),
        `end small ${index === chosen ? "bold" : "muted"}`,
      ),
    ),
  );
}
