// The image and its likeliest labels, before a change and after it.

import { availableWidth } from "../../web/draw/available_width.js";
import { labelBars } from "../../web/draw/chance_bars.js";
import { drawing } from "../../web/draw/draw.js";
import { flow, moved } from "../../web/draw/flow.js";
import { headline } from "../../web/draw/large.js";
import { argmax, percent } from "../../web/draw/numbers.js";
import { tabulate } from "../../web/save/save_picture.js";
import { credit, PatchGrid, shortLabel } from "./patch_grid.js";

const SIDES = ["before", "after"];

function bars(labels, width, t) {
  const row = (one) => ({
    name: shortLabel(one.label),
    tip: one.label,
    values: SIDES.map((side) => one[side]),
  });
  return labelBars(labels.map(row), width, { sides: SIDES.map((side) => t(side)) });
}

/** `change` says what was done, and `changed(grid)` draws the image as it then is. */
export function beforeAndAfter(data, state, t, change, changed) {
  const { width: whole, narrow } = availableWidth();
  const width = whole - 4; // for outlines at the edge
  const credited = credit(data, state, t, change);
  // On a phone the changed image gets the larger part, since a finger must find its patches.
  const sides = narrow
    ? [0.34, 0.66].map((share) => share * (Math.min(width, 520) - 17))
    : [0.3 * width, 0.3 * width];
  const [first, second] = sides.map((side) => new PatchGrid(data, side));
  const pair = flow(
    [first.piece(t("before"), first.photo(data.image)), second.piece(t("after"), changed(second))],
    width,
  );
  const all = flow([pair, bars(data.labels, narrow ? width : width - pair.width - 24, t)], width, {
    gap: 24,
  });

  const [before, after] = SIDES.map((side) => data.labels[argmax(data.labels.map((one) => one[side]))]);
  const said = {
    change,
    was: shortLabel(before.label),
    now: shortLabel(after.label),
    p: percent(before.before),
    q: percent(after.after),
  };
  tabulate(t("probability"), () => ({
    columns: ["", ...SIDES.map((side) => t(side))],
    rows: data.labels.map((one) => [one.label, one.before, one.after]),
  }));
  return [
    headline(t(before === after ? "label_stays" : "label_changes", said), t("try")),
    drawing(
      { width: whole, fits: whole, height: all.height + 3, label: t("picture") },
      moved(2, 0, all.marks),
    ),
    credited,
  ];
}
