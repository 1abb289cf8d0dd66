// The three uses of attention: where Q, K and V come from, and who may look. Side by side, or on a
// phone one under another.

import { availableWidth } from "../../web/draw/available_width.js";
import { h } from "../../web/draw/dom.js";
import { box, drawing, paragraph, text } from "../../web/draw/draw.js";
import { headline } from "../../web/draw/large.js";
import { headroom, legend, matrix } from "../../web/draw/matrix.js";
import { clamp, precise, sum } from "../../web/draw/numbers.js";
import { axesOf, widened } from "../../web/draw/others.js";
import { widest } from "../../web/draw/tokens.js";

const FROM = { encoder: ["source", "source"], decoder: ["target", "target"], cross: ["target", "memory"] };
const WORDS = 128; // the height of a panel's words

export default function uses({ panels: given, tokens }, _state, t, { layer, head }) {
  const panels = given.map(widened);
  const { width, narrow } = availableWidth();
  const site = { layer, head };
  const hides = panels.some(
    (one) => one.kind === "decoder" && !one.looks_ahead && one.mask.values.includes(0),
  );
  const leak = Math.max(...panels.map((one) => one.leak));
  return [
    leak > 0 ? headline(t("leaks", { weight: precise(leak) })) : hides && headline(t("says"), t("try")),
    narrow ? stacked(panels, tokens, width, site, t) : sideBySide(panels, tokens, site, t),
  ];
}

/** `at` places the matrix, which is drawn with `cell`, in a panel of `size`. */
function panel({ kind, weights, mask, looks_ahead }, { queries, keys }, { left, size, at, cell }, t) {
  const [asks, answers] = FROM[kind].map((name) => t(`from_${name}`));
  const [name, about] = t(kind === "decoder" && looks_ahead ? "use_unmasked" : `use_${kind}`);
  return h(
    "g",
    box(left + 1, 1, size[0] - 2, size[1], "zone", { rx: 10, "data-spot": kind }),
    text(left + 14, 20, name, "bold large"),
    paragraph(left + 14, 42, about, size[0] - 28),
    text(left + 14, 88, [h("tspan.bold.q", "Q"), ` ← ${asks}`]),
    text(left + 14, 107, [h("tspan.bold.k", "K"), ", ", h("tspan.bold.v", "V"), ` ← ${answers}`]),
    matrix({
      x: left + at[0],
      y: at[1],
      data: weights,
      mask,
      cell,
      rows: queries,
      columns: keys,
      title: t("weights"),
      name: kind,
      table: name,
    }),
  );
}

function sideBySide(panels, tokens, site, t) {
  const axes = panels.map(({ kind }) => axesOf({ tokens, kind }, t));
  const margins = axes.map(({ queries }) => widest(queries) + 22);
  const wide = clamp(
    (1100 - sum(margins) - panels.length * 34) / sum(axes.map(({ keys }) => keys.length)),
    12,
    34,
  );
  const y = WORDS + Math.max(...axes.map(({ keys }) => headroom(keys, wide)));
  const longest = Math.max(tokens.source.length, tokens.target.length);
  const tall = clamp((416 - y) / longest, 12, wide * 1.3);
  const bottom = y + longest * tall;
  const needs = axes.map(({ keys }, index) => Math.max(260, margins[index] + keys.length * wide + 26));
  const spare = Math.max(0, 1100 - sum(needs) - 8 * (panels.length - 1)) / panels.length;
  const leftOf = (index) => sum(needs.slice(0, index)) + index * (spare + 8);
  const drawn = panels.map((one, index) => {
    const [size, at] = [
      [needs[index] + spare, bottom + 26],
      [margins[index] + spare / 2, y],
    ];
    return panel(one, axes[index], { left: leftOf(index), size, at, cell: [wide, tall] }, t);
  });
  return drawing(
    { width: leftOf(panels.length) - 8, height: bottom + 54, label: t("picture"), site },
    drawn,
    text(0, bottom + 43, t("axes_decoder"), "muted small"),
    legend(864, bottom + 43, { masked: t("masked") }),
  );
}

/** A row is named by the token fed alone, which leaves the width to the cells. */
function stacked(panels, tokens, width, site, t) {
  return panels.map((one) => {
    const axes = axesOf({ tokens: { ...tokens, predicted: null }, kind: one.kind }, t);
    const margin = widest(axes.queries) + 16;
    const spare = one.others ? 34 : 22; // the last label slants out beyond its column
    const wide = clamp((width - margin - spare) / axes.keys.length, 12, 30);
    const [y, tall] = [WORDS - 6 + headroom(axes.keys, wide), clamp(wide, 15, 22)];
    const size = [
      Math.max(width, margin + wide * axes.keys.length + spare),
      y + tall * axes.queries.length + 26,
    ];
    return drawing(
      {
        width: size[0],
        fits: width,
        height: size[1] + 42,
        label: t(`use_${one.kind}`)[0],
        site: { ...site, kind: one.kind },
      },
      panel(one, axes, { left: 0, size, at: [margin, y], cell: [wide, tall] }, t),
      text(0, size[1] + 14, t("axes"), "muted small"),
      legend(14, size[1] + 32, { masked: t("masked") }),
    );
  });
}
