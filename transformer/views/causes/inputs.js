// For one output token: where the model looked, beside what each input really did for it.

import { barTable } from "../kit/bar_table.js";
import { h } from "../kit/dom.js";
import { headline } from "../kit/large.js";
import { argmax, fixed, sum } from "../kit/numbers.js";
import { room } from "../kit/room.js";
import { stepButtons } from "../kit/steps.js";
import { spelled } from "../kit/tokens.js";

const LEAST_FALL = 0.01; // in log p, which is 1% of the token's probability

export default function inputs(data, _state, t) {
  const { width, narrow } = room();
  const lists = [data.attention.list, data.shares.list, data.falls.list];
  const [looked, , needed] = lists.map(argmax);
  const [token, most, cause] = [data.tokens[data.step], data.inputs[looked], data.inputs[needed]].map(
    spelled,
  );
  const [total, change] = [sum(lists[1]), data.real - data.blank];
  const verdict = lists[2][needed] < LEAST_FALL ? "none_hurts" : looked === needed ? "agree" : "disagree";
  const columns = lists.map((values, index) => ({
    title: t(narrow ? "columns_short" : "columns")[index],
    about: !narrow && t("columns_about")[index],
    values,
    marked: Math.max(...values) >= LEAST_FALL ? argmax(values) : -1,
    style: index ? undefined : "before",
  }));
  const sums = { total: fixed(total), change: fixed(change), points: data.points };
  return h(
    "div.stacked",
    Number.isFinite(lists[2][needed]) && headline(t(verdict, { token, most, cause }), t("try")),
    stepButtons(data, t("which")),
    barTable({
      label: t("picture"),
      tokens: data.inputs,
      columns,
      width,
      pitch: lists[0].length > 9 ? 19 : 24,
    }),
    h(
      "p.muted",
      { "data-total": total, "data-change": change },
      t("sums", { ...sums, blank: fixed(data.blank), real: fixed(data.real) }),
      Math.abs(total - change) > 0.05 * Math.max(1, Math.abs(change)) && [" ", t("rough")],
    ),
  );
}
