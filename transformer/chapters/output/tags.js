// A token classifier's top: each token's label, and all the probabilities of a chosen token.

import { go } from "../../web/address/link.js";
import { availableWidth } from "../../web/draw/available_width.js";
import { drawing } from "../../web/draw/draw.js";
import { headline } from "../../web/draw/large.js";
import { tabulateTags, taggedText } from "../../web/draw/tagged_text.js";
import { spelled } from "../../web/draw/tokens.js";
import { inStages, labelStage, leaders } from "./pooling.js";

export default function tags(data, state, t) {
  const { tokens, names, chosen } = data;
  const [screen, token] = [availableWidth(), spelled(tokens[chosen])];
  const [title, about] = t("tags");
  const scheme = names.includes("O") && names.some((name) => name.startsWith("B-")) ? t("tags_scheme") : "";
  const choosing = {
    chosen,
    label: title,
    marked: (at) => at === chosen,
    choose: !state.offline && ((at) => go({ token: at + 1 })),
  };
  tabulateTags(title, data, t);
  const [[name, how], ...bars] = labelStage(data, 0.3, t);
  const stages = [
    [[title, `${about} ${scheme}`], 0.7, (width) => taggedText(data, width, choosing)],
    [[name, `${t("tags_for", { token })} ${how}`], ...bars],
  ];
  const { marks, height } = inStages(stages, screen, false);
  return [
    headline(
      t(names.length > 1 ? "says_tag" : "says_one", { ...leaders(data), token }),
      !state.offline && t("try_tag"),
    ),
    drawing({ width: screen.width, fits: screen.width, height, label: t("top_picture") }, marks),
  ];
}
