// One token through Add & Norm: x, Sublayer(x), their sum, and the two halves of LayerNorm.

import { go, sizes } from "../../web/address/link.js";
import { h } from "../../web/draw/dom.js";
import { bars, box, drawing, stage, text } from "../../web/draw/draw.js";
import { extent, fixed } from "../../web/draw/numbers.js";
import { chip, spread } from "../../web/draw/tokens.js";
import { tabulateVectors } from "../../web/save/save_picture.js";

/** The sentence as chips to choose a token from. */
export function tokenRow({ tokens, side, opening }, state, t) {
  const chosen = Math.min(state.token || opening, tokens.length) - 1;
  const { places, right } = spread(tokens, 240, 860, { most: 44 });
  const chips = tokens.map((token, index) =>
    chip(token, places[index], 18, {
      name: `${side}${index}`,
      chosen: index === chosen,
      choose: () => go({ token: index + 1 }),
    }),
  );
  return { chosen, right, marks: [text(0, 18, t("choose_token"), "muted"), chips] };
}

/** The chosen layer may lie beyond a stack that is shorter than the other. */
export const sublayerOf = ({ sublayer, layer }) => ({
  kind: sublayer,
  layer: Math.min(layer, sizes().layers[sublayer] ?? layer),
});

const [LEFT, WIDE, PITCH] = [270, 680, 80];

export default function norm(data, state, t, read) {
  const { chosen, right, marks } = tokenRow(data, state, t);
  const rows = data.rows.map((row) => ({ ...row, vector: row.vectors.at(chosen) }));
  const limit = extent(...rows.map((row) => row.vector));
  const y = (index) => 52 + index * PITCH;
  const drawn = rows.map(({ name, vector, mean, variance, off }, index) => [
    box(LEFT - 8, y(index), WIDE + 14, PITCH - 12, "zone", { rx: 8 }),
    stage(0, y(index) + 12, index + 1, t(`stage_${name}${off ? "_off" : ""}`), LEFT - 56),
    bars(LEFT, y(index) + 2, WIDE, PITCH - 16, vector.values, limit),
    text(LEFT + WIDE + 22, y(index) + 24, t("mean"), "muted"),
    text(1088, y(index) + 24, fixed(mean.at(chosen), 3), "end number"),
    text(LEFT + WIDE + 22, y(index) + 44, t("variance"), "muted"),
    text(
      1088,
      y(index) + 44,
      fixed(variance.at(chosen), 3),
      `end number ${name === "standard" ? "bold" : ""}`,
    ),
    index > 0 && h("path.wire.arrow", { d: `M${LEFT + WIDE / 2} ${y(index) - 12}v12` }),
  ]);
  const [sum, normed] = ["sum", "norm"].map((name) => rows.findIndex((row) => row.name === name));
  const cut = rows[sum].off;
  const area = (spot, from, to) =>
    box(LEFT - 44, y(from) - 5, 1100 - LEFT + 43, (to - from + 1) * PITCH - 2, "area", {
      rx: 8,
      "data-spot": spot,
    });
  tabulateVectors(
    t("picture"),
    rows.map(({ name, vector, off }) => [t(`stage_${name}${off ? "_off" : ""}`)[0], vector]),
  );
  return drawing(
    { width: right, height: y(rows.length) + 12, label: t("picture"), site: sublayerOf(read) },
    marks,
    area("add", 0, sum),
    area("norm", sum < normed ? sum : 0, normed),
    drawn,
    h("path.wire.strong.arrow", {
      class: cut ? "cut" : "",
      d: `M${LEFT - 8} ${y(0) + 34}h-22V${y(sum) + 34}h22`,
    }),
    h("circle.plus", { cx: LEFT - 30, cy: y(sum) + 4, r: 9 }),
    text(LEFT - 30, y(sum) + 4, cut ? "×" : "+", `middle bold ${cut ? "warn" : ""}`),
    text(
      LEFT,
      y(rows.length) + 2,
      t("bars", { count: rows[0].vector.shape[0], limit: fixed(limit, 1) }),
      "muted small",
    ),
  );
}
