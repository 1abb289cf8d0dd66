// For one token, label or likeness: where the model looked, beside what each input really did for it.

import { go } from "../../web/address/link.js";
import { button } from "../../web/controls/widgets.js";
import { availableWidth } from "../../web/draw/available_width.js";
import { barTable } from "../../web/draw/bar_table.js";
import { h } from "../../web/draw/dom.js";
import { headline } from "../../web/draw/large.js";
import { argmax, fixed, sum } from "../../web/draw/numbers.js";
import { spelled } from "../../web/draw/tokens.js";
import { shaded } from "./shaded.js";
import { otherSubjects, subjectOf } from "./subjects.js";

const LEAST_FALL = 0.01; // in log p, which is 1% of the token's probability
const FEW = 24; // inputs, whose table is taken in at a glance
const MOST_ROWS = 64; // of the table. A notebook may have hidden more inputs than that.

export default function inputs(data, state, t) {
  const { width, narrow } = availableWidth();
  const [first, stop] = data.window;
  const isPart = stop - first < data.inputs.length;
  const [attention, shares, falls] = [data.attention.list, data.shares?.list, data.falls?.list];
  const named = subjectOf(data, t);
  const looked = argmax(attention);
  const needed = isPart && shares ? argmax(shares) : falls ? first + argmax(falls) : argmax(shares);
  const [most, cause] = [looked, needed].map((at) => spelled(data.inputs[at]));
  const lists = [attention.slice(first, stop), shares?.slice(first, stop), falls];
  const columns = lists.map(
    (values, index) =>
      values && {
        title: t(narrow ? "columns_short" : "columns")[index],
        about: !narrow && t("columns_about", named)[index],
        values,
        marked: Math.max(...values) >= LEAST_FALL ? argmax(values) : -1,
        style: index ? undefined : "before",
      },
  );
  const inTable = (at) => first <= at && at < stop;
  const show = isPart && !state.offline && ((at) => go({ token: at + 1 }));
  return h(
    "div.stacked",
    Number.isFinite(shares ? shares[needed] : falls[needed - first]) &&
      headline(
        t(verdict(data, isPart, looked === needed), { ...named, most, cause }),
        !state.offline && (data.tokens.length > 0 || data.labels.length > 1) && t("try"),
      ),
    otherSubjects(data, state, t),
    data.inputs.length > FEW &&
      shaded(
        {
          title: t("columns")[shares ? 1 : 2],
          tokens: data.inputs,
          values: shares ?? data.inputs.map((_, at) => (inTable(at) ? falls[at - first] : null)),
          width,
          outlined: isPart ? data.window : [],
          choose: show,
        },
        t,
      ),
    isPart &&
      h(
        "div.controls",
        h(
          "span.muted",
          t(falls ? "window_hidden" : "window", { first: first + 1, stop, count: data.inputs.length }),
        ),
        show && button(t("earlier"), () => show(first - 1), { disabled: first === 0 || null }),
        show && button(t("later"), () => show(stop), { disabled: stop === data.inputs.length || null }),
      ),
    stop - first <= MOST_ROWS &&
      barTable({
        label: t("picture"),
        tokens: data.inputs.slice(first, stop),
        columns: columns.filter(Boolean),
        width,
        pitch: stop - first > 9 ? 19 : 24,
      }),
    explanation(data, state, named, t),
  );
}

function verdict({ shares, falls }, isPart, agree) {
  if (shares && (isPart || !falls)) return "largest_share";
  if (isPart) return "hurts_most_here";
  return Math.max(...falls.list) < LEAST_FALL ? "none_hurts" : agree ? "agree" : "disagree";
}

function explanation({ shares, blank, real, points, sampled, rough, finer }, state, named, t) {
  if (!shares) return h("p.muted", t("about_measure", named));
  const [total, change] = [sum(shares.list), real - blank];
  const numbers = Object.entries({ total, change, blank, real, sampled }).map(([name, x]) => [
    name,
    fixed(x),
  ]);
  return h(
    "p.muted",
    { "data-total": total, "data-change": change },
    t("about_measure", named),
    " ",
    t("sums", { ...named, ...Object.fromEntries(numbers), points }),
    rough && [" ", t("rough")],
    finer && !state.offline && [" ", button(t("finer"), () => go({ in_full: 1 }))],
  );
}
