// Every head, by how much of the difference between two sentences it carries alone.

import { go, linkTo } from "../../web/address/link.js";
import { availableWidth } from "../../web/draw/available_width.js";
import { h } from "../../web/draw/dom.js";
import { box, drawing, pressable, text } from "../../web/draw/draw.js";
import { headline } from "../../web/draw/large.js";
import { fixed, range, sum } from "../../web/draw/numbers.js";
import { spelled } from "../../web/draw/tokens.js";
import { tabulate } from "../../web/save/save_picture.js";
import { otherSubjects, subjectOf } from "./subjects.js";

const hundredths = (share) => fixed(100 * share, 0);

export default function patch(data, state, t) {
  const heads = Object.entries(data.shares).flatMap(([kind, shares]) =>
    shares.list.map((share, at) => {
      const [layer, head] = [Math.floor(at / shares.shape[1]) + 1, (at % shares.shape[1]) + 1];
      return { kind, layer, head, share };
    }),
  );
  const best = heads.reduce((a, b) => (b.share > a.share ? b : a));
  const chosen = heads.find((one) => ["kind", "layer", "head"].every((name) => one[name] === state[name]));
  const [ours, theirs] = data.rivals.map(spelled);
  const named = { ...subjectOf(data, t), ours, theirs };
  const name = (one) => [t(`site_${one.kind}`), t("site_layer", one), t("site_head", one)].join(" · ");
  tabulate(t("picture"), () => ({
    columns: t("table_columns"),
    rows: heads.map(({ kind, layer, head, share }) => [kind, layer, head, share]),
  }));
  const digits = Math.abs(data.leads[0] - data.leads[1]) < 0.1 ? 4 : ours ? 1 : 2;
  const [start, end] = data.leads.map((lead) => fixed(lead, digits));
  return h(
    "div.stacked",
    headline(
      t(best.share < 0.005 ? "no_head" : "says", {
        ...named,
        name: name(best),
        share: hundredths(best.share),
      }),
      t("try"),
    ),
    otherSubjects(data, state, t, (step) => data.steps.includes(step)),
    grids(data, heads, chosen, name, t),
    h(
      "p",
      h("span.muted", t("about", { ...named, start, end })),
      chosen &&
        !state.offline && [
          " ",
          h(
            "a",
            linkTo({ view: null }, { page: "heads" }),
            t("open", { name: name(chosen), share: hundredths(chosen.share) }),
          ),
        ],
    ),
  );
}

function grids({ shares }, heads, chosen, name, t) {
  const { width, narrow } = availableWidth();
  // On a phone the grids stand one under another, so the one with the headline's head goes first.
  const most = ([, own]) => Math.max(...own.list);
  const kinds = Object.entries(shares).sort((a, b) => (narrow ? most(b) - most(a) : 0));
  const layers = kinds.map(([, own]) => own.shape[0]);
  const [margin, count] = [58, kinds[0][1].shape[1]];
  const across = narrow ? Math.max(...layers) : sum(layers);
  const cell = Math.max(24, Math.min(56, (width - margin * (narrow ? 1 : kinds.length)) / across));
  const tall = count > 8 ? 19 : 24;
  const height = 46 + count * tall;
  const limit = Math.max(...heads.map(({ share }) => Math.abs(share)).filter(Number.isFinite), 0.05);
  const grid = ([kind, own], index) => {
    const left = margin + (narrow ? 0 : index * margin + sum(layers.slice(0, index)) * cell);
    const top = 40 + (narrow ? index * height : 0);
    const mark = (one) => {
      const [x, y] = [left + (one.layer - 1) * cell, top + (one.head - 1) * tall];
      const look = !Number.isFinite(one.share) ? "no-number" : one.share < 0 ? "negative" : "positive";
      const tip = `${name(one)}: ${hundredths(one.share)}%`;
      const choose = () => go({ kind, layer: one.layer, head: one.head });
      return h(
        "g",
        { ...pressable(choose, tip, one === chosen), "aria-label": tip, "data-tip": tip },
        box(x + 1, y + 1, cell - 2, tall - 2, look, {
          "fill-opacity": 0.05 + 0.5 * (Math.abs(one.share) / limit || 0),
        }),
        Math.abs(one.share) >= 0.025 &&
          text(x + cell / 2, y + tall / 2, hundredths(one.share), "middle small number"),
        one === chosen && box(x, y, cell, tall, "cursor"),
      );
    };
    return [
      text(left, top - 31, t(`site_${kind}`), "bold"),
      text(left - 6, top - 10, t("layer"), "end muted tiny"),
      range(own.shape[0]).map((at) =>
        text(left + (at + 0.5) * cell, top - 10, String(at + 1), "middle muted tiny"),
      ),
      range(count).map((at) =>
        text(left - 6, top + (at + 0.5) * tall, t("site_head", { head: at + 1 }), "end muted tiny"),
      ),
      heads.filter((one) => one.kind === kind).map(mark),
    ];
  };
  const needs = across * cell + margin * (narrow ? 1 : kinds.length);
  return drawing(
    { width: needs, fits: width, height: height * (narrow ? kinds.length : 1), label: t("picture") },
    kinds.map(grid),
  );
}
