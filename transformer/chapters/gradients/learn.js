// A wrong word, a step, the right word: how likely each token of the right answer is, as steps add up.

import { go } from "../../web/address/link.js";
import { button } from "../../web/controls/widgets.js";
import { chanceBars } from "../../web/draw/chance_bars.js";
import { isolated } from "../../web/draw/direction.js";
import { h } from "../../web/draw/dom.js";
import { headline } from "../../web/draw/large.js";
import { argmax, percent } from "../../web/draw/numbers.js";
import { partName } from "../../web/draw/others.js";
import { isPart, spelled } from "../../web/draw/tokens.js";
import { twoOutputs } from "../../web/draw/two_outputs.js";
import { remark } from "../../web/save/save_picture.js";

const SURE = 0.8;
const ALL_RIGHT = ["knows", "surer", "learned"]; // of a long answer, these speak of the tokens shown

/** The keys of the headline and of what to try, and the token that the headline is about. */
function verdict({ rivals, was_wrong: wasWrong, before, after, taken, most }) {
  const [wrong, mended] = [rivals.findIndex(Boolean), wasWrong.indexOf(true)];
  const leastSure = argmax(before.list.map((p) => -p));
  if (!after.list.every(Number.isFinite)) return ["cannot_learn", taken ? "try_less" : "", 0];
  if (!taken) return wrong < 0 ? ["knows", "try_own", leastSure] : ["wrong", "try", wrong];
  if (wrong < 0 && mended < 0) return ["surer", "try_own", leastSure];
  if (wrong < 0)
    return ["learned", after.at(mended) < SURE && taken < most ? "try_again" : "try_own", mended];
  const logP = (chances) => chances.list.reduce((total, p) => total + Math.log(p), 0);
  return [
    "not_yet",
    logP(after) < logP(before) ? "try_less" : taken < most ? "try_again" : "try_more",
    wrong,
  ];
}

export default function learn(data, state, t, read) {
  const { tokens, before, after, rivals, taken, most } = data;
  const [says, advice, at] = verdict(data);
  const meaning = (token) =>
    state.gloss && token?.gloss ? t("means", { gloss: isolated(token.gloss) }) : "";
  const values = {
    n: taken,
    most,
    rate: read.rate,
    token:
      tokens[at].text === "</s>" ? t("end") : spelled(tokens[at]) + (tokens[at + 1]?.continues ? "…" : ""),
    rival: rivals[at] && spelled(rivals[at]),
    means: meaning(tokens[at]),
    rival_means: meaning(rivals[at]),
    before: percent(before.at(at)),
    after: percent(after.at(at)),
  };
  const sides = t(taken ? "sides" : "sides_at_first", values);
  const series = [before, after].map((chances, index) => ({
    name: t("sides", values)[index],
    values: chances,
  }));
  if (taken) remark(t("stepped", values));
  return h(
    "div.stacked",
    headline(
      t(isPart(tokens) && ALL_RIGHT.includes(says) ? `${says}_shown` : says, values),
      advice && !state.offline && t(advice),
    ),
    data.about && h("p", data.about),
    !state.offline &&
      h(
        "div.controls.steps",
        button(t("step"), () => go({ steps: state.steps + 1 }), {
          class: "primary",
          disabled: state.steps < most ? null : "",
        }),
        button(t("again"), () => go({ steps: 0 }), { disabled: state.steps ? null : "" }),
        h("span.muted", t("count", values)),
      ),
    twoOutputs(sides, data.outputs),
    chanceBars({
      label: t("picture"),
      tokens,
      series: taken ? series : series.slice(0, 1),
      glossed: state.gloss === 1,
      marked: (index) => Boolean(rivals[index]),
      note: (index) => rivals[index] && t("prefers", { rival: spelled(rivals[index]) }),
      end: t("end"),
    }),
    isPart(tokens) && h("p.muted", t("of_answer", { part: partName(tokens, t) })),
  );
}
