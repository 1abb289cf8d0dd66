// The tree of beam search: the hypotheses kept at each step, and the one that wins.

import { player } from "../../web/controls/player.js";
import { h } from "../../web/draw/dom.js";
import { box, drawing, plain, sideCurve, text, textWidth } from "../../web/draw/draw.js";
import { fixed, sum } from "../../web/draw/numbers.js";
import { described, spelled } from "../../web/draw/tokens.js";
import { placed, tabulate } from "../../web/save/save_picture.js";

export default function beam({ steps, finished, width, root }, state, t) {
  const start = Math.max(44, textWidth(root, 15) + 12);
  const shown = Math.min(state.step || steps.length, steps.length);
  const needs = steps.map((nodes) =>
    Math.max(44, ...nodes.map((node) => textWidth(spelled(node.token)) + 14)),
  );
  const gap = Math.max(20, Math.min(60, (1050 - sum(needs)) / steps.length));
  const left = (step) => start + sum(needs.slice(0, step)) + gap * (step + 1);
  const pitch = Math.min(66, 300 / width);
  const y = (rank) => 24 + (rank + 0.5) * pitch;
  const node = ({ token, parent, total, wins, ends }, step, rank) => {
    const from = step ? [left(step - 1) + needs[step - 1], y(parent)] : [start, y(0)];
    const best = wins && shown === steps.length;
    return h(
      "g",
      { class: step < shown ? "appears" : "appears unseen" },
      h("path.wire", { d: sideCurve(...from, left(step), y(rank)), class: best ? "winner" : "" }),
      h(
        "g.chip",
        { class: best ? "chosen" : ends ? "written" : "", "data-tip": described(token) },
        box(left(step), y(rank) - 16, needs[step], 33, "", { rx: 6 }),
        text(left(step) + needs[step] / 2, y(rank) - 6, plain(spelled(token)), "middle"),
        text(left(step) + needs[step] / 2, y(rank) + 9, fixed(total), "middle tiny"),
      ),
    );
  };
  tabulate(t("picture"), () => ({
    columns: ["", ...t("tree_columns")],
    rows: steps.flatMap((nodes, step) =>
      nodes.map((one, rank) => [
        placed(rank, one.token.text),
        step + 1,
        step ? one.parent + 1 : null,
        one.total,
      ]),
    ),
  }));
  const picture = drawing(
    {
      width: left(steps.length) - gap + 2,
      height: y(width) - pitch / 2 + 6,
      label: t("picture"),
      spot: "beam",
    },
    text(start / 2, y(0), plain(root), "middle large"),
    steps.map((nodes, step) => [
      text(left(step) + needs[step] / 2, 10, String(step + 1), "middle muted small"),
      nodes.map((entry, rank) => node(entry, step, rank)),
    ]),
  );
  const rows = finished.map(({ sentence, total, score }, rank) =>
    h(
      "tr",
      { class: rank ? "" : "chosen" },
      h("td", sentence),
      h("td.number", fixed(total)),
      h("td.number", fixed(score)),
    ),
  );
  return [
    h(
      "div.controls",
      player("step", shown, steps.length, 700, t),
      h("span.muted", t("beam_hint", { width })),
    ),
    picture,
    h(
      "table",
      h(
        "thead",
        h(
          "tr",
          t("beam_columns").map((name) => h("th", name)),
        ),
      ),
      h("tbody", rows),
    ),
  ];
}
