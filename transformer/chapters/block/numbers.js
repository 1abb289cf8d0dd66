// Add & Norm in a few plain numbers, and the vector's size through the stack with and without norms.

import { go } from "../../web/address/link.js";
import { availableWidth } from "../../web/draw/available_width.js";
import { h } from "../../web/draw/dom.js";
import { arrowKeys, box, drawing, line, paragraph, text } from "../../web/draw/draw.js";
import { firstNumbers, headline, word, wrapped } from "../../web/draw/large.js";
import { extent, fixed, range } from "../../web/draw/numbers.js";
import { scale } from "../../web/draw/scale.js";
import { indexOf, placeOf, spelled } from "../../web/draw/tokens.js";
import { tabulate, tabulateVectors } from "../../web/save/save_picture.js";

const HEIGHT = 350; // of each panel
const SWITCHED_BY = { out: "ffn", sum: "residual", norm: "norm" };

const short = (size) => fixed(size, size < 0.095 ? 2 : size < 9.95 ? 1 : 0);

export default function numbers(data, state, t) {
  const { width } = availableWidth();
  const { tokens, sublayers } = data;
  const isChosen = ({ kind, layer }) => kind === state.sublayer && layer === state.layer;
  const at = Math.max(0, sublayers.findIndex(isChosen));
  const { places, bottom } = wrapped(tokens, 1, 2, width - 2, { glossed: state.gloss === 1 });
  const chosen = indexOf(tokens, state.token, data.chosen + 1);
  const chips = tokens.map((token, index) =>
    word(token, places[index], {
      name: `s${index}`,
      chosen: index === chosen,
      choose: () => go({ token: placeOf(tokens, index) }),
    }),
  );
  const stacked = width < 900;
  const wide = stacked ? width : (width - 14) / 2;
  const second = stacked ? [0, bottom + HEIGHT + 22] : [wide + 14, bottom + 12];
  const panel = ([x, y], spot, marks) =>
    h(
      "g",
      { transform: `translate(${x} ${y})` },
      box(0, 0, wide, HEIGHT, "zone", { rx: 14, "data-spot": spot }),
      marks,
    );
  const panels = [
    panel([0, bottom + 12], "sum", table(data, at, wide, t)),
    panel(second, "size", chart(data, at, wide, t)),
  ];
  const note = paragraph(0, second[1] + HEIGHT + 16, t("size_about", { d_model: data.d_model }), width);
  const { kind, layer } = sublayers[at];
  return [
    headline(finding(data, t), t("try")),
    drawing(
      {
        width,
        fits: width,
        height: second[1] + HEIGHT + 10 + 15 * note.length,
        label: t("picture"),
        site: { kind, layer },
      },
      chips,
      panels,
      note,
    ),
  ];
}

function finding({ tokens, chosen, with_norm, without_norm }, t) {
  const [end, kept] = [without_norm.list.at(-1), with_norm?.list ?? []];
  const values = {
    word: spelled(tokens[chosen]),
    norm: t("norm_name"),
    low: short(Math.min(...kept)),
    high: short(Math.max(...kept)),
    end: short(end),
  };
  return t(!with_norm ? "never_normed" : Number.isFinite(end) ? "kept" : "kept_or_overflows", values);
}

/** x, what the sublayer makes of it, their sum and its norm, written as a sum is on paper. */
function table({ sublayers, stages, numbers, sizes, norm_first }, at, width, t) {
  const { kind, layer, missing } = sublayers[at];
  const tight = width < 500;
  const [cell, left] = tight ? [56, 14] : [56, width - 310];
  const limit = extent(numbers.at(at));
  const named = stages.map((stage) => {
    const key = missing.includes(SWITCHED_BY[stage])
      ? `${stage}_off`
      : norm_first && stage !== "input"
        ? `${stage}_pre`
        : stage;
    return t(`row_${key}`, { norm: t("norm_name") });
  });
  const row = (stage, index) => {
    const [y, [name, about]] = [92 + 72 * index, named[index]];
    const style = missing.includes(SWITCHED_BY[stage]) ? "warn" : stage === "norm" ? "first" : "";
    const words = tight
      ? text(14, y - 22, [h("tspan.bold", name), h("tspan.muted.small", `  ${about}`)], style)
      : [text(16, y - 9, name, `big bold ${style}`), text(16, y + 13, about, "muted")];
    return [
      stage === "sum" && line(12, y - 36, width - 12, y - 36, "wire strong"),
      words,
      firstNumbers(left, y + (tight ? 6 : 0), numbers.at(at).at(index).list, { cell, limit }),
      text(width - 16, y + (tight ? 6 : 0), short(sizes.get(at, index)), `end number big bold ${style}`),
    ];
  };
  tabulateVectors(
    t("picture"),
    named.map(([name], index) => [name, numbers.at(at).at(index)]),
  );
  return [
    text(
      16,
      24,
      t("one_step", { layer, sublayer: t(kind.endsWith("ffn") ? "after_ffn" : "after_attention") }),
      `bold ${tight ? "large" : "big"}`,
    ),
    text(width - 16, 54, t("size"), "end muted"),
    stages.map(row),
  ];
}

/** The size at every sublayer. A click, or an arrow key, chooses the one that the table shows. */
function chart({ sublayers, with_norm, without_norm, norm_first }, at, width, t) {
  const curves = [
    { sizes: without_norm, side: "second", name: t("without", { norm: t("norm_name") }) },
    with_norm && { sizes: with_norm, side: "first", name: t("with", { norm: t("norm_name") }) },
  ].filter(Boolean);
  const most = Math.max(2, extent(...curves.map(({ sizes }) => sizes)));
  const log = most > 100; // or all but the last few would lie on the floor
  const [left, right, top, base] = [48, width - 62, 96, HEIGHT - 48];
  const pitch = (right - left) / sublayers.length;
  const x = (index) => left + pitch * (index + 0.5);
  const { at: y, ticks } = scale([log ? 0.1 : 0, most], [base, top], { log });

  const ends = curves.map(({ sizes }) => (Number.isFinite(sizes.list.at(-1)) ? y(sizes.list.at(-1)) : top));
  if (Math.abs(ends[0] - ends[1]) < 22) ends[0] = ends[1] + (ends[0] <= ends[1] ? -22 : 22);
  const curve = ({ sizes, side, name }, index) => {
    const points = sizes.list.flatMap((size, n) => (Number.isFinite(size) ? `${x(n)} ${y(size)}` : []));
    const dot = (size, n) =>
      Number.isFinite(size)
        ? h("circle.moves", { class: side, cx: x(n), cy: y(size), r: n === at ? 7 : pitch < 12 ? 2 : 4 })
        : box(x(n) - 3, top - 3, 6, 6, "no-number");
    return [
      points.length > 0 && h("path.wire.thick.moves", { class: side, d: `M${points.join("L")}` }),
      sizes.list.map(dot),
      line(16, 52 + 22 * index, 40, 52 + 22 * index, `wire thick ${side}`),
      text(48, 52 + 22 * index, name, `large bold ${side}`),
      text(right + 2, ends[index], short(sizes.list.at(-1)), `bold number ${log ? "big" : "huge"} ${side}`),
    ];
  };
  const choose = (_, index) => go({ sublayer: sublayers[index].kind, layer: sublayers[index].layer });
  const column = (_, index) =>
    box(x(index) - pitch / 2, top - 8, pitch, base - top + 8, index === at ? "marked" : "touch", {
      rx: 4,
      onclick: () => choose(0, index),
      "data-tip": curves.map(({ sizes, name }) => `${name}: ${fixed(sizes.at(index))}`).join("\n"),
    });
  const layers = sublayers.length / 2;
  tabulate(t("size"), () => ({
    columns: ["", ...curves.map(({ name }) => name)],
    rows: sublayers.map(({ kind, layer }, index) => [
      `${t("layer_number", { layer })} · ${t(`site_${kind}`)}`,
      ...curves.map(({ sizes }) => sizes.at(index)),
    ]),
  }));
  const keys = { tabindex: 0, role: "application", "aria-label": t("choose_sublayer") };
  return [
    text(16, 24, t(norm_first ? "size_read" : "size_through"), `bold ${width < 500 ? "large" : "big"}`),
    ticks
      .filter(Number.isInteger)
      .map((tick) => [
        line(left, y(tick), right, y(tick), "rule"),
        text(left - 6, y(tick), fixed(tick, 0), "end muted"),
      ]),
    range(layers).map(
      (n) =>
        (n + 1) % Math.ceil(layers / 8) === 0 &&
        text(x(2 * n + 0.5), base + 14, String(n + 1), "middle muted"),
    ),
    text((left + right) / 2, base + 33, t(log ? "layer_axis_log" : "layer_axis"), "middle muted"),
    curves.map(curve),
    h(
      "g.choices",
      { ...keys, onkeydown: arrowKeys([0, at], [1, sublayers.length], choose) },
      sublayers.map(column),
    ),
  ];
}
