// A classifier's top: from the pooled tokens to each label's probability.

import { availableWidth } from "../../web/draw/available_width.js";
import { drawing } from "../../web/draw/draw.js";
import { headline } from "../../web/draw/large.js";
import { tabulateVectors } from "../../web/save/save_picture.js";
import { inStages, labelStage, leaders, poolingStage, vectorStage } from "./pooling.js";

function says(data, t) {
  const { names, values, scoring } = data;
  const count = values.list.filter((value) => value >= 0.5).length;
  const key = scoring === "none" ? "score" : names.length === 1 ? "one" : scoring;
  return t(`says_${key}`, { ...leaders(data), count, all: names.length });
}

export default function labels(data, state, t) {
  const screen = availableWidth();
  const stages = [poolingStage(data, 0.35, t), vectorStage(data, 0.23, t), labelStage(data, 0.42, t)];
  const { marks, height } = inStages(stages, screen);
  tabulateVectors(t("top_vector"), [[t("top_vector"), data.pooled]]);
  return [
    headline(says(data, t), !state.offline && t("try_top")),
    drawing({ width: screen.width, fits: screen.width, height, label: t("top_picture") }, marks),
  ];
}
