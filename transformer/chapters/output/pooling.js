// The stages of a top: the tokens that are pooled, the vector that they make, and the labels.

import { chance, labelBars } from "../../web/draw/chance_bars.js";
import { arrow, stage, stageHeight } from "../../web/draw/draw.js";
import { flow, moved, stack } from "../../web/draw/flow.js";
import { word, wrapped } from "../../web/draw/large.js";
import { fixed } from "../../web/draw/numbers.js";
import { vectorStrip } from "../../web/draw/vector_strip.js";
import { tabulate, tabulateTokens } from "../../web/save/save_picture.js";

const GAP = 40; // between two stages, for an arrow
const [FIRST, LAST] = [14, 5]; // tokens that are drawn at each end of a longer text

/**
 * `stages` are [words, share of the width, (width) => piece]. On a phone they stand `upwards`, as in
 * the map, so that the result is on the first screen.
 */
export function inStages(stages, { width, narrow }, upwards = true) {
  const room = width - 2 - GAP * (stages.length - 1);
  const widths = stages.map(([, share]) => (narrow ? width - 2 : share * room));
  const heights = stages.map(([words], index) => stageHeight(words, widths[index]) + 6);
  const pieces = stages.map(([words, , inside], index) => {
    const [wide, height] = [widths[index], narrow ? heights[index] : Math.max(...heights)];
    const heading = [
      stage(0, 10, index + 1, words, wide),
      index > 0 && !narrow && arrow(8 - GAP, height + 24, -8, height + 24),
    ];
    return { ...stack([{ marks: heading, width: wide, height }, inside(wide)], 6), width: wide };
  });
  const { marks, height } = flow(narrow && upwards ? pieces.reverse() : pieces, width, {
    gap: GAP,
    lineGap: 16,
  });
  return { marks: moved(1, 0, marks), height: height + 4 };
}

export function poolingStage({ tokens, shares, pooling }, share, t) {
  const entries = tokens.map((token, at) => [token, shares.at(at) > 0]);
  const omitted = entries.length - FIRST - LAST;
  if (omitted > 1)
    entries.splice(FIRST, omitted, [{ text: t("omitted", { count: omitted }) }, shares.at(FIRST) > 0]);
  const about = pooling.map((name) => t(`pool_${name}`, { count: shares.list.filter(Boolean).length }));
  tabulateTokens(t("pool"), tokens, { [t("pool_share")]: shares });
  const chips = (width) => {
    const { places, bottom } = wrapped(
      entries.map(([token]) => token),
      0,
      0,
      width,
      { largest: 17 },
    );
    const marks = entries.map(([token, chosen], at) => word(token, places[at], { chosen }));
    return { marks, width, height: bottom };
  };
  return [[t("pool"), about.join(t("pool_and"))], share, chips];
}

export function vectorStage({ steps, pooled }, share, t) {
  const done = steps.map((step) =>
    t(!step ? "step_normalise" : step.function === "Identity" ? "step_linear" : "step_dense", step ?? {}),
  );
  const about = [t("vector_about", { count: pooled.shape[0] }), ...done].join(" ");
  return [[t("top_vector"), about], share, (width) => vectorStrip(pooled, width, width > 300 ? 12 : 24)];
}

export function labelStage({ names, shown, values, logits, scoring }, share, t) {
  const areScores = scoring === "none";
  const rows = shown.map((at) => ({
    name: names[at],
    values: [values.at(at)],
    note: areScores ? "" : t("logit", { value: fixed(logits.at(at)) }),
  }));
  tabulate(t("top_label"), () => ({
    columns: [t("top_label"), ...(areScores ? [t("top_scores")] : ["logit", t("probability")])],
    rows: names.map((name, at) => [name, logits.at(at), ...(areScores ? [] : [values.at(at)])]),
  }));
  const [title, about] = t(`labels_${scoring}`);
  const some =
    shown.length < names.length ? ` ${t("labels_some", { shown: shown.length, count: names.length })}` : "";
  return [[title, about + some], share, (width) => labelBars(rows, width, { areScores })];
}

/** The values for a sentence about the two likeliest labels. */
export function leaders({ names, shown: [first, second], values, logits }) {
  return {
    label: names[first],
    share: chance(values.at(first)),
    logit: fixed(logits.at(first)),
    other: names[second],
    other_share: second === undefined ? "" : chance(values.at(second)),
  };
}
