// The switches of a page, and the model before and after: its translation, and how likely it
// finds each token of the same target.

import { offSwitch, prose } from "../controls/widgets.js";
import { tabulateTokens } from "../save/save_picture.js";
import { h } from "./dom.js";
import { box, drawing, line, text, textWidth, upright } from "./draw.js";
import { percent } from "./numbers.js";
import { chip, spread } from "./tokens.js";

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
    result && outcome(result, state, t),
  );
}

function outcome({ tokens, before, after, outputs, cut }, state, t) {
  const glossed = state.gloss === 1;
  const { places, right } = spread(tokens, 0, 1060, { glossed, least: 56, most: 110 });
  const column = (token, index) => {
    const bar = (values, offset, style) => {
      const [x, value] = [places[index].x + offset, values.at(index)];
      return upright(x, 86, 22, 66, value, style, percent(value).replace(/<0.1|^0\.\d/, "<1"));
    };
    const plainToken = { ...token, pinyin: "" };
    return [
      bar(before, -14, "before"),
      bar(after, 14, "after"),
      chip(plainToken, places[index], 106, { name: `c${index}`, glossed }),
    ];
  };
  tabulateTokens(t("probability"), tokens, { [t("intact")]: before, [t("broken")]: after });
  const key = (x, style, words) => [box(x, 144, 12, 12, style, { rx: 2 }), text(x + 18, 150, words)];
  const second = textWidth(t("intact")) + 44;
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
    drawing(
      { width: right, fits: 1060, height: 162, label: t("probability") },
      line(0, 86, Math.max(right, 1060), 86, "rule"),
      tokens.map(column),
      h("g.legend", key(0, "before", t("intact")), key(second, "after", t("broken"))),
      text(second + textWidth(t("broken")) + 44, 150, t("chances"), "muted"),
    ),
    h("p.muted", t("not_retrained")),
  ];
}
