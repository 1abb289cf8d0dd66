// One word of the sentence hidden: what the model writes then, and which of its words lose by it.

import { go } from "../../web/address/link.js";
import { tokenButtons } from "../../web/controls/token_buttons.js";
import { chanceBars } from "../../web/draw/chance_bars.js";
import { isolated } from "../../web/draw/direction.js";
import { h } from "../../web/draw/dom.js";
import { headline } from "../../web/draw/large.js";
import { argmax, percent } from "../../web/draw/numbers.js";
import { spelled } from "../../web/draw/tokens.js";
import { twoOutputs } from "../../web/draw/two_outputs.js";

export const wordButtons = ({ words, chosen }, t) =>
  tokenButtons(t("hide"), words, {
    chosen,
    choose: (index) => go({ word: index + 1 }),
    colour: words.length > 24 ? "hides many" : "hides",
  });

export default function hide(data, state, t) {
  const { words, chosen, outputs, tokens, before, after } = data;
  const falls = before.list.map((p, index) => p - after.at(index));
  const hasFallen = (index) => after.at(index) < before.at(index) / 2;
  const at = argmax(falls.map((fall, index) => fall + Number(hasFallen(index))));
  const values = {
    word: spelled(words[chosen]),
    token: spelled(tokens[at]),
    means: state.gloss && tokens[at].gloss ? t("means", { gloss: isolated(tokens[at].gloss) }) : "",
    before: percent(before.at(at)),
    after: percent(after.at(at)),
  };
  const isChanged = outputs.flat().some(([, differs]) => differs);
  const says = hasFallen(at) ? "needs" : isChanged ? "tips" : "same";
  const sides = t("sides", values);
  return h(
    "div.stacked",
    Number.isFinite(falls[at]) &&
      headline(t(says, values), !state.offline && t(words.length > 1 ? "try" : "try_longer")),
    wordButtons(data, t),
    twoOutputs(sides, outputs),
    chanceBars({
      label: t(data.is_selection ? "picture_of_some" : "picture"),
      tokens,
      series: [before, after].map((chances, index) => ({ name: sides[index], values: chances })),
      glossed: state.gloss === 1,
      marked: hasFallen,
      end: t("end"),
    }),
  );
}
