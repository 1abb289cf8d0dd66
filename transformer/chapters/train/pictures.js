// One frame of a training: the curves up to it, its attention, and what the model writes by then.

import { availableWidth } from "../../web/draw/available_width.js";
import { h } from "../../web/draw/dom.js";
import { drawing } from "../../web/draw/draw.js";
import { headline } from "../../web/draw/large.js";
import { range } from "../../web/draw/numbers.js";
import { plot } from "../../web/draw/plot.js";
import { snapshots } from "../../web/draw/snapshots.js";

const plainly = (sentence) => sentence.replaceAll(" ", "").toLowerCase();
export const isRight = ([, target, output]) => plainly(output) === plainly(target);

/** `names` are numbers that frames carry, such as "loss". */
export function curves(names, frames, frame, steps, t, widest = Infinity) {
  const { width: page, narrow } = availableWidth();
  const width = narrow ? page : Math.min(page, widest);
  const across = narrow ? 1 : names.length;
  const charts = names.map((name, look) => {
    const points = frames.filter((one) => name in one).map((one) => [one.step, one[name]]);
    const now = points.findLast(([step]) => step <= frame.step)?.[1];
    const shown = now === undefined || now === null ? "" : ` · ${+now.toPrecision(3)}`;
    return plot([((look % across) * width) / across, Math.floor(look / across) * 150, width / across, 150], {
      title: t(`chart_${name}`)[0] + shown,
      x: { title: t("chart_loss")[1], max: steps },
      y: ["exact", "real_words"].includes(name) ? { max: 100 } : {},
      curves: [{ name: "", points, look }],
      cursor: frame.step,
    });
  });
  const height = (150 * names.length) / across;
  return drawing({ width, fits: width, height, label: t("picture"), spot: "curves" }, charts);
}

export function attention({ attention: snapshot }, t, kind = "") {
  const panels = range(snapshot.shape[0]).map((head) => ({
    title: t("head_number", { head: head + 1 }),
    snapshot,
    head,
  }));
  const { width: page, narrow } = availableWidth();
  const [fits, most] = narrow ? [page, 2] : [740, 4];
  const layout = { width: fits - 20, across: Math.min(most, panels.length), tallest: 130 };
  const { marks, width, height } = snapshots(panels, layout);
  return h(
    "div",
    drawing({ width, fits, height, label: t(`attention${kind}`), spot: "attention" }, marks),
    h("p.muted", t(`attention${kind}_about`)),
  );
}

export function samples({ samples: all }, t) {
  const row = (sample) => {
    const [[source, target, output], right] = [sample, isRight(sample)];
    return h(
      "tr",
      h("td", source),
      h(
        "td",
        { "data-tip": target },
        h("strong", { class: right ? "good" : "warn" }, right ? "✓ " : "✗ "),
        output,
      ),
    );
  };
  const header = h(
    "tr",
    t("sample_columns").map((name) => h("th", name)),
  );
  return h("table.samples", h("thead", header), h("tbody", all.map(row)));
}

/** A language model's sample, with the words that its text really has set apart. */
export function writing(frames, frame, steps, t) {
  const { step, prompt, written, real_words: share } = frame;
  const runs = written.map(([run, isReal]) => h(isReal ? "mark" : "span", run));
  return [
    headline(step ? t("says_words", { step, share }) : t("says_random"), step > 0 && t("says_words_try")),
    h(
      "div.beside.wider",
      h("div", h("p.written", h("strong", prompt), runs), h("p.muted", t("written_about"))),
      curves(["real_words"], frames, frame, steps, t, 350),
    ),
    curves(["loss", "held_out_loss", "rate"], frames, frame, steps, t),
    frame.attention && attention(frame, t, "_text"),
  ];
}
