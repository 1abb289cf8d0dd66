// The tree of beam search: the hypotheses kept at each step, and the one that wins.

import { player } from "../../web/controls/player.js";
import { wideOrNarrow } from "../../web/draw/available_width.js";
import { h } from "../../web/draw/dom.js";
import { box, downCurve, drawing, plain, sideCurve, text, textWidth } from "../../web/draw/draw.js";
import { clipped } from "../../web/draw/large.js";
import { clamp, fixed, sum } from "../../web/draw/numbers.js";
import { described, spelled } from "../../web/draw/tokens.js";
import { placed, tabulate } from "../../web/save/save_picture.js";

const TALL = 33; // of a hypothesis

/** The steps from left to right. `at` gives a hypothesis's box, and `wire` a line into it. */
function across(steps, count, root) {
  const start = Math.max(44, textWidth(root, 15) + 12);
  const needs = steps.map((nodes) =>
    Math.max(44, ...nodes.map((node) => textWidth(spelled(node.token)) + 14)),
  );
  const gap = Math.max(20, Math.min(60, (1050 - sum(needs)) / steps.length));
  const left = (step) => start + sum(needs.slice(0, step)) + gap * (step + 1);
  const pitch = Math.min(66, 300 / count);
  const y = (rank) => 24 + (rank + 0.5) * pitch;
  return {
    size: { width: left(steps.length) - gap + 2, height: y(count) - pitch / 2 + 6 },
    root: [start / 2, y(0)],
    number: (step) => [left(step) + needs[step] / 2, 10],
    at: (step, rank) => ({ x: left(step) + needs[step] / 2, y: y(rank), wide: needs[step] }),
    wire: (step, rank, parent) =>
      sideCurve(
        ...(step ? [left(step - 1) + needs[step - 1], y(parent)] : [start, y(0)]),
        left(step),
        y(rank),
      ),
  };
}

/** The same from top to bottom, for a phone. */
function down(steps, count, width) {
  const pitch = Math.min(110, (width - 18) / count);
  const [x, y] = [(rank) => 18 + (rank + 0.5) * pitch, (step) => 62 + 56 * step];
  return {
    size: { width, fits: width, height: y(steps.length - 1) + 20 },
    root: [x(0), 10],
    number: (step) => [8, y(step)],
    at: (step, rank) => ({ x: x(rank), y: y(step), wide: pitch - (count > 5 ? 2 : 6) }),
    wire: (step, rank, parent) =>
      downCurve(x(step ? parent : 0), y(step - 1) + TALL / 2, x(rank), y(step) - TALL / 2),
  };
}

export default function beam({ steps, earlier, finished, width, root }, state, t) {
  const screen = wideOrNarrow();
  const tree = screen.narrow ? down(steps, width, screen.width) : across(steps, width, root);
  const shown = clamp(state.step ? state.step - earlier : steps.length, 1, steps.length);
  const node = ({ token, parent, total, wins, ends }, step, rank) => {
    const { x, y, wide } = tree.at(step, rank);
    const best = wins && shown === steps.length;
    const [size, style] = wide < 70 && screen.narrow ? [11, "tiny"] : [13, ""];
    return h(
      "g",
      { class: step < shown ? "appears" : "appears unseen" },
      h("path.wire", { d: tree.wire(step, rank, parent), class: best ? "winner" : "" }),
      h(
        "g.chip",
        { class: best ? "chosen" : ends ? "written" : "", "data-tip": described(token) },
        box(x - wide / 2, y - 16, wide, TALL, "", { rx: 6 }),
        text(x, y - 6, plain(clipped(spelled(token), wide, size)), `middle ${style}`),
        text(x, y + 9, fixed(total), "middle tiny"),
      ),
    );
  };
  tabulate(t("picture"), () => ({
    columns: ["", ...t("tree_columns")],
    rows: steps.flatMap((nodes, step) =>
      nodes.map((one, rank) => [
        placed(rank, one.token.text),
        earlier + step + 1,
        earlier + step ? one.parent + 1 : null,
        one.total,
      ]),
    ),
  }));
  const picture = drawing(
    { ...tree.size, label: t("picture"), spot: "beam" },
    text(...tree.root, plain(root), "middle large"),
    steps.map((nodes, step) => [
      text(...tree.number(step), String(earlier + step + 1), "middle muted small"),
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
      player("step", earlier + shown, earlier + steps.length, 700, t, earlier + 1),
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
