// An embedder's top: the pooled vector, and how alike it is to those of other sentences.

import { availableWidth } from "../../web/draw/available_width.js";
import { isolated } from "../../web/draw/direction.js";
import { box, drawing, line, plain, sideways, text } from "../../web/draw/draw.js";
import { stack } from "../../web/draw/flow.js";
import { clipped, headline } from "../../web/draw/large.js";
import { fixed } from "../../web/draw/numbers.js";
import { tabulate, tabulateVectors } from "../../web/save/save_picture.js";
import { inStages, poolingStage, vectorStage } from "./pooling.js";

/** A cosine on a track from −1 to 1. */
function likenessPiece({ text: sentence, likeness }, width) {
  const half = (width - 52) / 2;
  const marks = [
    text(0, 8, plain(isolated(clipped(sentence, width, 15))), "large", { "data-tip": sentence }),
    box(0, 22, 2 * half, 16, "ground", { rx: 2 }),
    sideways(
      half * (1 + (Math.min(0, likeness) || 0)),
      22,
      half,
      16,
      Math.abs(likeness),
      likeness < 0 ? "negative" : "positive",
    ),
    line(half, 19, half, 41),
    text(width - 2, 30, fixed(likeness), "end number large bold"),
    ["−1", "0", "1"].map((end, at) => text(half * at, 49, end, `tiny muted ${["", "middle", "end"][at]}`)),
  ];
  return { marks, width, height: 56 };
}

export default function embedding(data, state, t) {
  const screen = availableWidth();
  const { others } = data;
  const alike = [
    t("alike"),
    0.42,
    (width) =>
      stack(
        others.map((one) => likenessPiece(one, width)),
        10,
      ),
  ];
  const stages = [poolingStage(data, 0.35, t), vectorStage(data, 0.23, t)];
  const { marks, height } = inStages(others.length ? [...stages, alike] : stages, screen);
  tabulateVectors(t("top_vector"), [
    [state.text, data.pooled],
    ...others.map((one) => [one.text, one.vector]),
  ]);
  tabulate(t("alike")[0], () => ({
    columns: ["", t("alike")[0]],
    rows: others.map((one) => [one.text, one.likeness]),
  }));
  const said = others.map((one) =>
    t("says_likeness", { text: isolated(clipped(one.text, 420, 15)), likeness: fixed(one.likeness) }),
  );
  return [
    others.length > 0 &&
      headline(t("says_alike", { list: said.join(t("says_and")) }), !state.offline && t("try_alike")),
    drawing({ width: screen.width, fits: screen.width, height, label: t("top_picture") }, marks),
  ];
}
