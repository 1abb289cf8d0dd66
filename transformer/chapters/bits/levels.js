// One model at 32, 8, 4, 3 and 2 bits, beside some of its weights as they move to their levels.

import { go } from "../../web/address/link.js";
import { button } from "../../web/controls/widgets.js";
import { half } from "../../web/draw/amounts.js";
import { h } from "../../web/draw/dom.js";
import { drawing, line, text } from "../../web/draw/draw.js";
import { headline } from "../../web/draw/large.js";
import { fixed, percent, range } from "../../web/draw/numbers.js";
import { inBytes } from "../../web/draw/units.js";
import { remark, tabulate, tabulateVectors } from "../../web/save/save_picture.js";

export default function levels(data, state, t) {
  const [intact] = data.rows;
  const chosen = data.rows.find(({ bits }) => bits === Number(state.bits));
  const values = { bits: chosen.bits, levels: 2 ** chosen.bits, share: percent(chosen.bytes / intact.bytes) };
  remark(t("rounded", { bits: chosen.bits, how: t(data.group ? "in_groups" : "as_a_whole", data) }));
  const scores =
    data.pairs > 0 && t("scores", { before: fixed(intact.bleu, 1), after: fixed(chosen.bleu, 1) });
  return h(
    "div.stacked",
    headline([t(chosen.output === intact.output ? "same" : "differs", values), " ", scores], t("try")),
    h("div.two-columns", outputs(data, chosen, t), picture(data, chosen, t)),
  );
}

function outputs({ rows, pairs, command }, chosen, t) {
  const row = (one) => {
    const name = t("bits", one);
    const choose = () => go({ bits: String(one.bits) });
    return h(
      "tr",
      { class: one === chosen ? "chosen" : "" },
      h("th", one.sample ? button(name, choose, { "aria-pressed": one === chosen }) : name),
      h(
        "td.output",
        { class: one.output === rows[0].output ? "" : "warn" },
        h("div", { title: one.output }, one.output),
      ),
      h("td.number", inBytes(one.bytes)),
      pairs > 0 && h("td.number", fixed(one.bleu, 1)),
    );
  };
  const columns = t("columns").slice(0, pairs ? 4 : 3);
  tabulate(t("table"), () => ({
    columns,
    rows: rows.map(({ bits, output, bytes, bleu }) => [bits, output, bytes, bleu].slice(0, columns.length)),
  }));
  const heads = columns.map((name) => h("th", name));
  return h(
    "div.stacked.roundings",
    h("table", h("thead", h("tr", heads)), h("tbody", rows.map(row))),
    h("p.muted", pairs ? [t("recorded", { pairs }), " ", h("code", command)] : t("not_recorded")),
  );
}

function picture({ before, span, group, site }, { bits, sample }, t) {
  const [left, top, bottom, count] = [44, 50, 290, before.values.length];
  const x = (index) => left + ((half() - left) * index) / count;
  const y = (weight) => bottom - ((bottom - top) * (weight - span[0])) / (span[1] - span[0] || 1);
  const size = group || count;
  const grid = sample.lows.list.map((low, index) => {
    const [from, to] = [x(index * size) + 2, x(Math.min(count, (index + 1) * size)) - 2];
    const d = range(2 ** bits).map((code) => `M${from} ${y(low + code * sample.steps.at(index))}H${to}`);
    return h("path.level", { d: d.join(""), class: bits > 4 ? "fine" : "" });
  });
  const weights = before.list.map((weight, index) => {
    const [cx, after] = [x(index + 0.5), sample.after.at(index)];
    return h(
      "g",
      { "data-tip": `${fixed(weight, 4)} → ${fixed(after, 4)}` },
      line(cx, y(weight), cx, y(after), "rule"),
      h("circle.before", { cx, cy: y(weight), r: 1.8 }),
      h("circle.positive.moves", { cx, cy: y(after), r: 2.2 }),
    );
  });
  const [trained, stored, error] = t("key", { error: percent(sample.error) });
  tabulateVectors("W^Q", [
    [trained, before],
    [stored, sample.after],
  ]);
  return drawing(
    { width: half(), fits: half(), height: 322, label: t("picture"), site },
    text(0, 10, t("title", { count, levels: 2 ** bits }), "bold large"),
    text(0, 29, `W^Q · ${t(`site_${site.kind}`)} · ${t("site_layer", site)}`, "muted"),
    [...span, 0].map((weight) => text(left - 5, y(weight), fixed(weight), "end muted small")),
    grid,
    weights,
    h("circle.before", { cx: 4, cy: 311, r: 4 }),
    text(13, 311, trained),
    h("circle.positive", { cx: 94, cy: 311, r: 4 }),
    text(103, 311, stored),
    text(half(), 311, error, "end"),
  );
}
