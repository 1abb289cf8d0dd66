// The image and its likeliest labels, before a change and after it.

import { availableWidth } from "../../web/draw/available_width.js";
import { drawing, plain, sideways, text } from "../../web/draw/draw.js";
import { flow, keyPiece, moved, stack } from "../../web/draw/flow.js";
import { clipped, headline } from "../../web/draw/large.js";
import { argmax, percent } from "../../web/draw/numbers.js";
import { tabulate } from "../../web/save/save_picture.js";
import { credit, PatchGrid, shortLabel } from "./patch_grid.js";

const SIDES = ["before", "after"];
const PITCH = 48;

function bars(labels, width, t) {
  const bar = (one, side, index) => {
    const y = 17 + 14 * index;
    const end = (width - 48) * (Number.isFinite(one[side]) ? one[side] : 1);
    return [
      sideways(0, y, width - 48, 11, one[side], side),
      text(end + 5, y + 5.5, percent(one[side]), `small ${index ? "bold" : "muted"}`),
    ];
  };
  const row = (one, at) =>
    moved(
      0,
      at * PITCH,
      text(0, 7, plain(clipped(shortLabel(one.label), width, 13)), "", { "data-tip": one.label }),
      SIDES.map((side, index) => bar(one, side, index)),
    );
  const key = flow(
    SIDES.map((side) => keyPiece(side, t(side), width)),
    width,
  );
  return stack([key, { marks: labels.map(row), width, height: labels.length * PITCH }], 6);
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
