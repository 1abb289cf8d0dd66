// How the tokens were shared among the experts during training, with a balancing loss and without.

import { slider } from "../../web/controls/widgets.js";
import { half } from "../../web/draw/amounts.js";
import { h } from "../../web/draw/dom.js";
import { drawing, line, text, upright } from "../../web/draw/draw.js";
import { headline } from "../../web/draw/large.js";
import { extent, fixed, percent, range } from "../../web/draw/numbers.js";
import { apartFromTheRun, tabulate } from "../../web/save/save_picture.js";

export default function load({ steps, models }, state, t) {
  apartFromTheRun();
  const at = steps.includes(state.trained) ? steps.indexOf(state.trained) : steps.length - 1;
  const limit = extent(...models.map(({ loads }) => loads));
  const [even, uneven] = models.map(({ loads }) => percent(extent(loads.at(at))));
  const fair = 1 / models[0].loads.shape[2];
  const panel = ({ loads, loss, command }, index) => {
    const [title, width] = [t("titles")[index], half()];
    const [, layers, experts] = loads.shape;
    const x = (expert) => 56 + ((expert + 0.5) * (width - 56)) / experts;
    const layer = (number) => {
      const base = 112 + number * 104;
      const y = base - (72 * fair) / limit;
      return [
        text(0, base - 10, t("layer_number", { layer: number + 1 }), "small"),
        line(56, y, width, y, "rule"),
        loads
          .at(at)
          .at(number)
          .list.map((share, expert) => [
            upright(
              x(expert),
              base,
              26,
              72,
              share / limit,
              index ? "after" : "positive",
              percent(share),
              "small",
            ),
            text(x(expert), base + 9, String(expert + 1), "middle muted tiny"),
          ]),
      ];
    };
    tabulate(title, () => ({
      columns: ["", ...range(experts).map((expert) => t("expert", { number: expert + 1 }))],
      rows: range(layers).map((number) => [number + 1, ...loads.at(at).at(number).list]),
    }));
    return h(
      "div.stacked.from-top",
      drawing(
        { width, fits: width, height: 24 + 104 * layers, label: title },
        text(0, 10, title, "bold large"),
        range(layers).map(layer),
      ),
      h("p.muted", t("recorded", { loss: fixed(loss, 3) }), " ", h("code", command)),
    );
  };
  return h(
    "div.stacked",
    headline(t("says", { even, uneven, fair: percent(fair) }), t("try")),
    slider({ name: "trained", label: t("step"), values: steps, shown: steps[at] }, state),
    h("div.two-columns", models.map(panel)),
  );
}
