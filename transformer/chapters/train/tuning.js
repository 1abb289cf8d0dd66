// LoRA beside full fine-tuning: what each writes, what each has forgotten, and the thin matrices.

import { availableWidth } from "../../web/draw/available_width.js";
import { h } from "../../web/draw/dom.js";
import { drawing, text } from "../../web/draw/draw.js";
import { headline } from "../../web/draw/large.js";
import { matrix } from "../../web/draw/matrix.js";
import { extent, fixed, percent, Tensor } from "../../web/draw/numbers.js";
import { key, plot } from "../../web/draw/plot.js";

const WAYS = ["lora", "full"];
const count = (number) => number.toLocaleString("en");

export function tuning(frames, frame, steps, t) {
  const { lora, full } = frame;
  const facts = {
    trained: count(lora.parameters),
    share: percent(lora.parameters / full.parameters),
    before: fixed(frames[0].lora.new_loss),
    lora: fixed(lora.new_loss),
    full: fixed(full.new_loss),
  };
  return [
    headline(t(frame.step ? "says_tuned" : "says_untuned", facts), frame.step > 0 && t("says_tuned_try")),
    outputs(frames[0], frame, t),
    losses(frames, frame, steps, t),
    matrices(frame.matrices, t),
    h("p.muted", t("matrices_about"), " ", t("merged", { gap: frame.merged_gap.toExponential(0) })),
  ];
}

function outputs(first, frame, t) {
  const [prompt, before, ...names] = t("tuned_columns");
  const titles = WAYS.map((way, index) =>
    h(
      "th",
      names[index],
      " ",
      h("span.muted", t("weights_trained", { count: count(frame[way].parameters) })),
    ),
  );
  const rows = frame.prompts.map((given, index) =>
    h(
      "tr",
      h("td", h("strong", given)),
      [first.lora, frame.lora, frame.full].map((one) => h("td", one.outputs[index])),
    ),
  );
  return h("table.samples", h("thead", h("tr", h("th", prompt), h("th", before), titles)), h("tbody", rows));
}

function losses(frames, frame, steps, t) {
  const { width, narrow } = availableWidth();
  const names = t("tuned_columns").slice(2);
  const curves = (loss) =>
    WAYS.map((way, look) => ({
      name: names[look],
      look,
      points: frames.map((one) => [one.step, one[way][loss]]),
    }));
  const shown = ["new_loss", "old_loss"].filter((loss) => frame.lora[loss] !== null);
  const legend = key(curves("new_loss"), 0, width);
  const across = narrow ? 1 : shown.length;
  const charts = shown.map((loss, index) => {
    const [title, step] = t(`chart_${loss}`);
    const place = [((index % across) * width) / across, legend.bottom + Math.floor(index / across) * 160];
    const axes = { x: { title: step, max: steps }, y: {} };
    return plot([...place, width / across, 160], {
      title,
      ...axes,
      curves: curves(loss),
      cursor: frame.step,
    });
  });
  const height = legend.bottom + (160 * shown.length) / across;
  return drawing({ width, fits: width, height, label: t("picture") }, legend.marks, charts);
}

/** A × B = their product, and beside it the change that full fine-tuning made to the same matrix. */
function matrices(packed, t) {
  const { width, narrow } = availableWidth();
  const [a, b, product, change] = ["a", "b", "product", "change"].map((name) =>
    Object.assign(new Tensor(packed[name].shape, Float32Array.from(packed[name].values)), {
      whole: packed[name].whole,
    }),
  );
  const side = narrow ? 4.5 : 6;
  const wide = (data) => data.shape[1] * side;
  const draw = (x, y, data, title, limit = extent(data)) =>
    matrix({ x, y, data, cell: [side, side], limit, title });
  const left = narrow ? 20 : 60;
  const xs = [left, left + wide(a) + 44];
  const [x, y] = narrow ? [8, 200] : [xs[1] + wide(b) + 44, 8];
  const middle = 8 + (a.shape[0] * side) / 2;
  const limit = extent(product, change);
  return drawing(
    { width, fits: width, height: y + product.shape[0] * side + 30, label: t("matrices") },
    draw(xs[0], 8, a, "A"),
    text(xs[1] - 22, middle, "×", "middle huge"),
    draw(xs[1], middle - (b.shape[0] * side) / 2, b, "B"),
    text(xs[1] + wide(b) + 22, middle, "=", "middle huge"),
    draw(x, y, product, "A B", limit),
    draw(x + wide(product) + (narrow ? 28 : 140), y, change, t("full_change"), limit),
  );
}
