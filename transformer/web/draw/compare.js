// The switches of a page, and the model before and after: its translation, and how likely it
// finds each token of the same target.

import { offSwitch, prose } from "../controls/widgets.js";
import { tabulateTokens } from "../save/save_picture.js";
import { availableWidth, IN_CARD } from "./available_width.js";
import { h } from "./dom.js";
import { drawing, line, textWidth, upright } from "./draw.js";
import { flow, keyPiece, moved, wordsPiece } from "./flow.js";
import { percent, range } from "./numbers.js";
import { partName } from "./others.js";
import { chip, isPart, spreadLines } from "./tokens.js";
import { topChange } from "./top_change.js";

export default function compare({ title, about, switches, result }, state, t) {
  const rows = switches.map(({ label, scopes }) =>
    h(
      "div.controls",
      h("strong", prose(label)),
      scopes.map(([code, words]) => offSwitch(state, code, words)),
    ),
  );
  return h(
    "section.card",
    { "data-spot": "compare" },
    h("h2", prose(title)),
    h("p", prose(about)),
    h("div.switches", rows),
    result && (result.top ? topChange(result, t) : outcome(result, state, t)),
  );
}

function outcome({ tokens, before, after, outputs, cut }, state, t) {
  const glossed = state.gloss === 1;
  const { width } = availableWidth(IN_CARD);
  const { places, lines } = spreadLines([tokens], 0, width, { glossed, least: 56, most: 110 });
  const pitch = glossed ? 140 : 126;
  const column = (token, index) => {
    const bar = (values, offset, style) => {
      const [x, value] = [places[index].x + offset, values.at(index)];
      return upright(x, 86, 22, 66, value, style, percent(value).replace(/<0.1|^0\.\d/, "<1"));
    };
    const plainToken = { ...token, pinyin: "" };
    return moved(
      0,
      places[index].line * pitch,
      bar(before, -14, "before"),
      bar(after, 14, "after"),
      chip(plainToken, places[index], 106, { name: `c${index}`, glossed }),
    );
  };
  tabulateTokens(t("probability"), tokens, { [t("intact")]: before, [t("broken")]: after });
  const about = wordsPiece(t("chances"), Math.min(width, textWidth(t("chances")) + 1), "muted");
  const foot = flow(
    [keyPiece("before", t("intact"), width), keyPiece("after", t("broken"), width), about],
    width,
    { lineGap: 4 },
  );
  const same = outputs[0] === outputs[1];
  return [
    h(
      "div.pair",
      h(
        "div.before",
        h("span.name", t("intact")),
        h("p", outputs[0], cut[0] && h("span.muted", ` ${t("cut")}`)),
      ),
      h(
        "div.after",
        h("span.name", t(same ? "broken_same" : "broken")),
        h("p", outputs[1], cut[1] && h("span.muted", ` ${t("cut")}`)),
      ),
    ),
    isPart(tokens) && h("p.muted", partName(tokens, t)),
    drawing(
      { width, fits: width, height: lines * pitch + 6 + foot.height, label: t("probability") },
      range(lines).map((index) => line(0, 86 + index * pitch, width, 86 + index * pitch, "rule")),
      tokens.map(column),
      moved(0, lines * pitch + 2, foot.marks),
    ),
    h("p.muted", t("not_retrained")),
  ];
}
