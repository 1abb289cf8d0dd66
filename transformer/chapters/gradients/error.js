// The error p − y at the logits, and how long its gradient is at each sublayer on the way back.

import { go } from "../../web/address/link.js";
import { stepButtons } from "../../web/controls/steps.js";
import { isOff } from "../../web/controls/widgets.js";
import { half } from "../../web/draw/amounts.js";
import { barTable } from "../../web/draw/bar_table.js";
import { h } from "../../web/draw/dom.js";
import { box, drawing, line, pressable, text } from "../../web/draw/draw.js";
import { headline } from "../../web/draw/large.js";
import { percent, precise } from "../../web/draw/numbers.js";
import { scale } from "../../web/draw/scale.js";
import { spelled } from "../../web/draw/tokens.js";
import { tabulate } from "../../web/save/save_picture.js";

const isEncoder = ({ kind }) => kind.startsWith("encoder");
const named = (stop, t) => `${t(`site_${stop.kind}`)} · ${t("site_layer", stop)}`;

export default function error(data, state, t) {
  const { candidates, stops } = data;
  const right = candidates.find(({ y }) => y);
  const lastStack = stops.filter((stop) => isEncoder(stop) === isEncoder(stops[0]));
  const chosen =
    stops.find(({ kind, layer }) => kind === state.sublayer && layer === state.layer) ?? stops[0];
  const column = (name, index) => ({
    title: t("columns")[index],
    about: t("columns_about")[index],
    values: candidates.map((one) => one[name]),
  });
  const carries = data.residuals && !isOff(state, `residual.${chosen.kind}.${chosen.layer}`);
  const sizes = {
    arrives: precise(chosen.arrives),
    through: precise(chosen.through),
    leaves: precise(chosen.leaves),
  };
  return h(
    "div.stacked",
    { "data-lights": chosen.kind },
    headline(
      t("says", {
        token: spelled(right.token),
        p: percent(right.p),
        first: precise(lastStack[0].leaves),
        last: precise(lastStack.at(-1).leaves),
      }),
      t(isOff(state, "residual") ? "try_on" : "try"),
    ),
    stepButtons(data, t("which")),
    h(
      "div.two-columns",
      barTable({
        label: t("at_logits"),
        tokens: candidates.map(({ token }) => token),
        width: half(),
        pitch: 32,
        columns: [
          { ...column("p", 0), limit: 1, style: "before" },
          { ...column("y", 1), shown: String, style: "before" },
          column("error", 2),
        ],
      }),
      flow(stops, chosen, t),
    ),
    h("p", { role: "status" }, h("strong", named(chosen, t)), " ", t(carries ? "stop" : "stop_cut", sizes)),
  );
}

function flow(stops, chosen, t) {
  const [left, top, bottom, width] = [44, 26, 172, half()];
  const powers = stops
    .flatMap(({ leaves, intact }) => [leaves, intact].map(Math.log10))
    .filter(Number.isFinite);
  const [low, high] = [Math.floor(Math.min(...powers, -1) - 0.2), Math.ceil(Math.max(...powers, 0))];
  const { at: y, ticks } = scale([10 ** low, 10 ** high], [bottom, top], { log: true });
  const pitch = (width - left) / stops.length;
  const switched = stops.some(({ leaves, intact }) => leaves !== intact);
  const bar = (stop, index) => {
    const [x, finite] = [left + index * pitch, Number.isFinite(stop.leaves)];
    const reach = finite ? y(stop.leaves) : top;
    const tip = `${named(stop, t)}: ${precise(stop.leaves)}`;
    const choose = () => go({ sublayer: stop.kind, layer: stop.layer });
    return h(
      "g.choice",
      { ...pressable(choose, tip, stop === chosen), "aria-label": tip, "data-tip": tip },
      box(x, top, pitch, bottom - top, ""),
      box(
        x + 1,
        reach,
        pitch - 2,
        bottom - reach,
        finite ? `moves ${stop === chosen ? "after" : "positive"}` : "no-number",
      ),
      switched &&
        Number.isFinite(stop.intact) &&
        line(x, y(stop.intact), x + pitch, y(stop.intact), "wire strong"),
    );
  };
  const stack = (name, own) => {
    const from = left + stops.indexOf(own[0]) * pitch;
    const to = from + own.length * pitch;
    return (
      own.length > 0 && [
        line(from + 2, bottom + 7, to - 4, bottom + 7, "wire arrow"),
        text((from + to) / 2, bottom + 20, t(name, own[0]), "middle small"),
      ]
    );
  };
  tabulate(t("flow"), () => ({
    columns: ["", ...t("flow_columns")],
    rows: stops.map((stop) => [named(stop, t), stop.arrives, stop.through, stop.leaves, stop.intact]),
  }));
  return drawing(
    { width, fits: width, height: bottom + 30, label: t("flow") },
    text(0, 9, t(switched ? "flow_switched" : "flow"), "bold"),
    ticks.map((size) => [
      line(left, y(size), width, y(size), "rule"),
      text(
        left - 4,
        y(size),
        size < 0.001 || size > 1000 ? size.toExponential() : String(size),
        "end muted tiny",
      ),
    ]),
    stops.map(bar),
    stack(
      "in_decoder",
      stops.filter((stop) => !isEncoder(stop)),
    ),
    stack("in_encoder", stops.filter(isEncoder)),
  );
}
