// What one step of gradient descent did: to the right token, to two sentences, and to one head.

import { stepButtons } from "../../web/controls/steps.js";
import { half } from "../../web/draw/amounts.js";
import { barTable } from "../../web/draw/bar_table.js";
import { h } from "../../web/draw/dom.js";
import { headline } from "../../web/draw/large.js";
import { percent } from "../../web/draw/numbers.js";
import { withOthers } from "../../web/draw/others.js";
import { spelled } from "../../web/draw/tokens.js";
import { remark } from "../../web/save/save_picture.js";

export default function update(data, _state, t, read) {
  const { before, after } = data;
  const token = spelled(data.tokens[data.step]);
  const harmed = before.other !== after.other;
  const [names, sides] = [t("rows", { token }), t("sides")];
  remark(t("stepped", { side: sides[1], rate: read.rate }));
  const row = (name, index) =>
    h(
      "tr",
      { "data-row": name },
      h("th", { scope: "row" }, names[index]),
      [before, after].map((side) =>
        h(
          "td",
          { class: side === after && name === "other" && harmed ? "warn" : "" },
          h("div", name === "p" ? percent(side.p) : side[name]),
        ),
      ),
    );
  return h(
    "div.stacked",
    headline(
      [
        t("says", { token, before: percent(before.p), after: percent(after.p) }),
        " ",
        t(harmed ? "harmed" : "unharmed"),
      ],
      t(harmed ? "try_less" : "try"),
    ),
    stepButtons(data, t("which")),
    h(
      "div.two-columns",
      h(
        "table.outcomes",
        h(
          "thead",
          h(
            "tr",
            h("td"),
            sides.map((name) => h("th", name)),
          ),
        ),
        h("tbody", ["p", "own", "other"].map(row)),
      ),
      barTable({
        label: t("picture"),
        tokens: withOthers(data.keys, t),
        width: half(),
        site: read,
        columns: [before, after].map((side, index) => ({
          title: sides[index],
          about: t(read.kind === "encoder" ? "mean_weights" : "head_weights"),
          values: side.weights.list,
          limit: 1,
          style: index ? "after" : "before",
        })),
      }),
    ),
  );
}
