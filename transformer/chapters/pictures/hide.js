// The labels when some patches are hidden from all attention.

import { go } from "../../web/address/link.js";
import { range } from "../../web/draw/numbers.js";
import { beforeAndAfter } from "./before_after.js";

// An address spells a set of patches as chosen_patches.py does: 1-14,20, or "none".
const patchesIn = (spelling) =>
  spelling.split(",").flatMap((run) => {
    const [first, last = first] = run.split("-").map(Number);
    return range(last - first + 1 || 0).map((at) => first + at);
  });

function spelled(patches) {
  const inOrder = [...patches].sort((a, b) => a - b);
  const [firsts, lasts] = [-1, 1].map((step) => inOrder.filter((patch) => !patches.has(patch + step)));
  return firsts.map((first, at) => (first < lasts[at] ? `${first}-${lasts[at]}` : first)).join(",") || "none";
}

/** Hides the square of `size` around a patch, or shows it again if that patch is hidden. */
function toggled(grid, hidden, patch, size) {
  const [row, column] = grid.place(patch);
  const isNear = ([down, across]) => Math.max(Math.abs(down - row), Math.abs(across - column)) < size / 2;
  const every = range(grid.count).map((at) => at + 1);
  return new Set(every.filter((one) => (isNear(grid.place(one)) ? !hidden.has(patch) : hidden.has(one))));
}

export default function hide(data, state, t) {
  const hidden = new Set(/^(\d|none)/.test(state.hide) ? patchesIn(state.hide) : data.hidden); // or it is named
  const change = t("change", { hidden: data.hidden.length, count: data.grid[0] * data.grid[1] });
  return beforeAndAfter(data, state, t, change, (grid) => [
    grid.photo(data.image),
    ["blank", "masked"].map((style) => grid.cover([...hidden], `cells ${style}`)),
    grid.cuts(),
    grid.surface({
      label: `${t("from_patch", grid.named(state.patch))}. ${t("by_arrows")} ${t("by_enter")}`,
      patch: state.patch,
      move: (patch) => go({ patch }),
      press: (patch) => go({ patch, hide: spelled(toggled(grid, hidden, patch, Number(state.brush))) }),
    }),
    grid.outline(state.patch, "for-keys"),
  ]);
}
