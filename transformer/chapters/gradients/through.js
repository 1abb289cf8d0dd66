// The gradient through one query's softmax, with the arithmetic written out.

import { go } from "../../web/address/link.js";
import { stepButtons } from "../../web/controls/steps.js";
import { tokenButtons } from "../../web/controls/token_buttons.js";
import { availableWidth } from "../../web/draw/available_width.js";
import { barTable } from "../../web/draw/bar_table.js";
import { h } from "../../web/draw/dom.js";
import { headline } from "../../web/draw/large.js";
import { fixed, percent, precise, range, sum } from "../../web/draw/numbers.js";
import { strongest, widened, withOthers } from "../../web/draw/others.js";
import { indexOf, placeOf } from "../../web/draw/tokens.js";

export default function through(head, state, t, read) {
  // Of a long text, the gradients come with their column for the other keys.
  const { weights, mask } = widened({ weights: head.weights, mask: head.mask, others: head.others });
  const [data, keys] = [{ ...head, weights, mask }, withOthers(head.keys, t)];
  const { width, narrow } = availableWidth();
  const query = head.all_ask && state.query ? indexOf(data.queries, state.query) : data.opening;
  const seen = range(keys.length).filter((key) => data.mask.get(query, key));
  const [w, g, scaled, scores] = ["weights", "arriving", "scaled", "scores"].map((name) =>
    seen.map((key) => data[name].get(query, key)),
  );
  const mean = sum(w.map((weight, key) => weight * g[key]));
  const [passes, intact] = [data.passes[query], data.passes_intact[query]];
  const limit = Math.max(...g.map(Math.abs));
  const columns = [
    { values: w, limit: 1, style: "before", shown: (value) => fixed(value, 3) },
    { values: g, limit },
    { values: g.map((value) => value - mean), total: `Σ w·g = ${precise(mean)}` },
    { values: scaled, limit },
    { values: scores, limit },
  ].map((column, i) => ({ shown: precise, title: t("columns")[i], about: t("columns_about")[i], ...column }));
  const says = t("says", {
    share: percent(passes),
    top: percent(strongest(head, query, head.keys, t).weight),
  });
  const switched = intact !== null && intact !== passes;
  return h(
    "div.stacked",
    { "data-lights": read.kind },
    passes === null
      ? headline(t("nothing"))
      : headline(says, switched ? t("with_nothing_off", { share: percent(intact) }) : t("try")),
    stepButtons(data, t("which")),
    head.all_ask &&
      tokenButtons(t("query"), data.queries, {
        chosen: query,
        choose: (at) => go({ query: placeOf(data.queries, at) }),
        colour: "q",
      }),
    (narrow ? [columns.slice(0, 3), columns.slice(3)] : [columns]).map((some) =>
      barTable({
        label: t("picture"),
        tokens: seen.map((key) => keys[key]),
        columns: some,
        width,
        site: read,
      }),
    ),
    head.others && h("p.muted", t("others_summed")),
  );
}
