// Keys and values as decoding fills the cache: many rows at the first step, then one a step.

import { player } from "../../web/controls/player.js";
import { amounts, half } from "../../web/draw/amounts.js";
import { h } from "../../web/draw/dom.js";
import { box, drawing, text } from "../../web/draw/draw.js";
import { headline } from "../../web/draw/large.js";
import { matrix } from "../../web/draw/matrix.js";
import { clamp, range, sum, Tensor, typical } from "../../web/draw/numbers.js";
import { axis, before, countOf, spelled, widest } from "../../web/draw/tokens.js";
import { counted, inBytes, whole } from "../../web/draw/units.js";

const firstRows = ({ shape, values }, count) =>
  new Tensor([count, shape[1]], values.subarray(0, count * shape[1]));

export default function growth(data, state, t) {
  const { tokens, prompt } = data;
  // Of a long text, the steps that feed one of the tokens shown.
  const skipped = before(tokens.target);
  const [first, steps] = [Math.max(1, skipped - prompt + 2), skipped + tokens.target.length - prompt + 1];
  const step = clamp(state.step || 4, first, steps);
  const prefilled = countOf(tokens.source) + prompt;
  const held = prefilled + step - 1;
  const values = {
    step,
    token: spelled(tokens.target[prompt + step - 2 - skipped]),
    next: spelled(tokens.predicted[prompt + step - 2 - skipped]),
    rows: counted(t, "rows", step === 1 ? held : held - 1),
  };
  const picture = rows(data, step, t);
  const work = [held, sum(range(step).map((earlier) => prefilled + earlier))].map((amount, index) => ({
    name: t("ways")[index],
    amount,
    shown: counted(t, "rows", amount),
    marked: index === 0,
  }));
  const size = {
    rows: counted(t, "rows", held),
    each: inBytes(data.row_bytes),
    all: inBytes(held * data.row_bytes),
  };
  return h(
    "div.stacked",
    headline(t(step === 1 ? "prefill" : "decode", values), t("try")),
    player("step", step, steps, 700, t, first),
    h(
      "div.two-columns",
      picture,
      h(
        "div.stacked.from-top",
        amounts(t("work", { step: whole(step) }), t("rows_column"), work),
        h("p.big", { "data-bytes": held * data.row_bytes }, t("size", size)),
        h("p.muted", t(data.source ? "two_caches" : "one_cache", data.site)),
      ),
    ),
  );
}

function rows({ tokens, source, target, prompt, site }, step, t) {
  const sides = [
    source && { name: "source", ...source, entries: axis(tokens.source, "s"), count: tokens.source.length },
    {
      name: "target",
      ...target,
      entries: axis(tokens.target, "t"),
      count: prompt + step - 1 - before(tokens.target),
    },
  ].filter(Boolean);
  const tall = clamp(Math.floor(250 / (tokens.source.length + tokens.target.length)), 12, 22);
  const left = clamp(widest(sides.flatMap(({ entries }) => entries)) + 10, 60, 200);
  const wide = (half() - left - 62) / 2;
  let bottom = 20;
  const drawn = sides.map((side) => {
    const y = bottom;
    bottom += side.entries.length * tall + 6;
    const fresh = step === 1 ? side.count : side.name === "target" ? 1 : 0;
    const block = (name, x) => [
      box(x, y, wide, side.entries.length * tall, "tile"),
      matrix({
        x,
        y,
        data: firstRows(side[name], side.count),
        cell: [wide / side[name].shape[1], tall],
        limit: 3 * typical(side[name]),
        colour: name,
        rows: side.entries.slice(0, side.count),
        labels: name === "k" ? "rows" : "",
        table: `${name.toUpperCase()} · ${t(side.name)}`,
      }),
    ];
    const [old, right] = [side.count - fresh, left + 2 * wide + 14];
    return [
      block("k", left),
      block("v", left + wide + 8),
      old > 0 && text(right, y + (old * tall) / 2, t("kept"), "muted"),
      fresh > 0 && [
        box(left - 2, y + old * tall, 2 * wide + 12, fresh * tall, "cursor accent moves", { rx: 3 }),
        text(right, y + (old + fresh / 2) * tall, t("new"), "bold"),
      ],
    ];
  });
  return drawing(
    { width: half(), fits: half(), height: bottom, label: t("picture"), site },
    text(left + wide / 2, 9, t("keys"), "middle bold k"),
    text(left + 1.5 * wide + 8, 9, t("values"), "middle bold v"),
    drawn,
  );
}
