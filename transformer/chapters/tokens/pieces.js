// A sentence as the model gets it: tokens, each with its number in the vocabulary.

import { availableWidth } from "../../web/draw/available_width.js";
import { isolated } from "../../web/draw/direction.js";
import { h } from "../../web/draw/dom.js";
import { drawing, text } from "../../web/draw/draw.js";
import { clipped, headline, word, wrapped } from "../../web/draw/large.js";
import { axis } from "../../web/draw/tokens.js";
import { counted, whole } from "../../web/draw/units.js";
import { apartFromTheRun, tabulateTokens } from "../../web/save/save_picture.js";

/** The tokens of each word. */
function wordsOf(tokens) {
  const words = [];
  for (const token of tokens) {
    if (token.continues && words.length) words.at(-1).push(token);
    else words.push([token]);
  }
  return words;
}

export default function pieces({ rows, size }, _state, t) {
  if (rows.length === 1) apartFromTheRun(); // a second row is what the model wrote
  const { width, narrow } = availableWidth();
  let bottom = 0;
  const row = ({ tokens, ids }, index) => {
    const title = t(index ? "written" : "read");
    // The ids take the place of glosses, so `wrapped` leaves room for them.
    const numbered = tokens.map((token, at) => ({ ...token, pinyin: "", gloss: ` ${ids[at]} ` }));
    const top = bottom;
    const laid = wrapped(numbered, 1, top + 22, width - 2, { largest: narrow ? 20 : 26, glossed: true });
    bottom = laid.bottom + 16;
    tabulateTokens(title, axis(tokens, "s"), { [t("number")]: ids });
    const chip = (token, at) => {
      const { x, y, tall } = laid.places[at];
      const chosen = token.continues || tokens[at + 1]?.continues;
      return [
        word(token, { ...laid.places[at], glossed: false }, { chosen, style: "first" }),
        text(x, y + tall / 2 + 10, String(ids[at]), `middle number ${narrow ? "" : "large"}`),
      ];
    };
    return [text(1, top + 9, title, "muted"), tokens.map(chip)];
  };
  const marks = rows.map(row);
  const [longest] = rows
    .map(({ tokens }) => wordsOf(tokens).reduce((a, b) => (b.length > a.length ? b : a), []))
    .filter((parts) => parts.length > 1);
  const spelled = longest && isolated(clipped(longest.map((token) => token.text).join(""), 300, 15));
  const says = [
    t("reads", { tokens: counted(t, "tokens", rows[0].tokens.length), size: whole(size) }),
    longest && t("in_pieces", { word: spelled, count: longest.length }),
  ];
  return [
    headline(says.filter(Boolean).join(" "), t("type_rare")),
    h(
      "div.pieces",
      drawing({ width, fits: width, height: bottom - 8, label: t("sentence"), spot: "pieces" }, marks),
    ),
  ];
}
