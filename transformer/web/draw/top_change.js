// What a switch does to a model that gives labels or a vector: before and after, side by side.

import { remark, tabulate, tabulateVectors } from "../save/save_picture.js";
import { availableWidth, IN_CARD } from "./available_width.js";
import { chance, labelBars } from "./chance_bars.js";
import { h } from "./dom.js";
import { drawing } from "./draw.js";
import { flow, keyPiece, stack, wordsPiece } from "./flow.js";
import { argmax, fixed } from "./numbers.js";
import { tabulateTags, taggedText } from "./tagged_text.js";
import { spelled } from "./tokens.js";
import { vectorStrip } from "./vector_strip.js";

const STYLES = ["before", "after"];

function ofLabels({ names, shown, values, logits, scoring }, sides, { width }, t) {
  tabulate(t(scoring === "none" ? "top_scores" : "probability"), () => ({
    columns: [t("top_label"), ...sides],
    rows: names.map((name, at) => [name, ...values.map((one) => one.at(at))]),
  }));
  // A probability near 100% hardly moves, but its logit does.
  const note = (at) =>
    scoring === "none" ? "" : `logit ${logits.map((one) => fixed(one.at(at))).join(" → ")}`;
  const rows = shown.map((at) => ({
    name: names[at],
    values: values.map((one) => one.at(at)),
    note: note(at),
  }));
  return labelBars(rows, Math.min(width, 640), { sides, areScores: scoring === "none" });
}

/** `piece(index, width)` draws one side. */
function sideBySide(sides, { width, narrow }, piece) {
  const wide = narrow ? width : (width - 24) / 2;
  const side = (name, index) => stack([keyPiece(STYLES[index], name, wide), piece(index, wide)], 6);
  return flow(sides.map(side), width, { gap: 24 });
}

function ofTokens({ texts }, sides, screen, t) {
  const marked = (index) => texts[0].best[index] !== texts[1].best[index];
  for (const [index, one] of texts.entries()) tabulateTags(sides[index], one, t);
  const count = texts[0].best.filter((_, index) => marked(index)).length;
  const at = argmax(texts[0].chances.list.map((p, index) => Math.abs(p - texts[1].chances.at(index))));
  const [before, after] = texts.map(({ chances }) => chance(chances.at(at)));
  const values = { count, token: spelled(texts[0].tokens[at]), before, after };
  return stack([
    wordsPiece(t(count ? "top_tags_changed" : "top_tags_same", values), screen.width, "bold"),
    sideBySide(sides, screen, (index, wide) => taggedText(texts[index], wide, { marked })),
  ]);
}

function ofVectors({ vectors, likeness }, sides, screen, t) {
  tabulateVectors(
    t("top_vector"),
    vectors.map((vector, index) => [sides[index], vector]),
  );
  return stack([
    wordsPiece(t("top_vector_moved", { likeness: fixed(likeness, 3) }), screen.width, "bold"),
    sideBySide(sides, screen, (index, wide) => vectorStrip(vectors[index], wide - 1, 6, vectors[0])),
  ]);
}

export function topChange(result, t) {
  const [screen, sides] = [availableWidth(IN_CARD), [t("intact"), t("broken")]];
  const draw = { labels: ofLabels, "token labels": ofTokens, pooled: ofVectors }[result.top];
  const { marks, height } = draw(result, sides, screen, t);
  const side = (output, index) => h(`div.${STYLES[index]}`, h("span.name", sides[index]), h("p", output));
  // A tagger's picture holds all that its output says.
  const outputs = result.texts ? [] : result.outputs;
  for (const [index, output] of outputs.entries()) remark(`${sides[index]}: ${output}`);
  return [
    outputs.length > 0 && h("div.pair", outputs.map(side)),
    drawing({ width: screen.width, fits: screen.width, height: height + 2, label: t("top_change") }, marks),
    h("p.muted", t("not_retrained")),
  ];
}
