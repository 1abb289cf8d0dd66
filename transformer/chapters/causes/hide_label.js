// One word of the sentence hidden: what becomes of a label's chance, a score or a likeness.

import { chanceBars } from "../../web/draw/chance_bars.js";
import { h } from "../../web/draw/dom.js";
import { headline } from "../../web/draw/large.js";
import { fixed, percent } from "../../web/draw/numbers.js";
import { spelled } from "../../web/draw/tokens.js";
import { twoOutputs } from "../../web/draw/two_outputs.js";
import { wordButtons } from "./hide.js";
import { otherSubjects, subjectOf } from "./subjects.js";

export default function hideLabel(data, state, t) {
  const { words, chosen, rows, row } = data;
  const [before, after] = rows
    ? [data.before, data.after].map((chances) => percent(chances.at(row)))
    : data.values.map((value) => fixed(value));
  const values = { ...subjectOf(data, t), word: spelled(words[chosen]), before, after };
  const sides = t("sides", values);
  return h(
    "div.stacked",
    headline(
      t(before === after ? "stays" : "moves", values),
      !state.offline && t(words.length > 1 ? "try" : "try_longer"),
    ),
    wordButtons(data, t),
    otherSubjects(data, state, t),
    twoOutputs(sides, rows?.length > 1 ? data.outputs : [[[before, false]], [[after, before !== after]]]),
    rows &&
      chanceBars({
        label: t("picture", values),
        tokens: rows,
        series: [data.before, data.after].map((chances, index) => ({ name: sides[index], values: chances })),
        marked: (index) => index === row,
      }),
  );
}
