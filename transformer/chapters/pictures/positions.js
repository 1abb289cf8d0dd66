// How alike the learned vectors of two positions are: in their order, and laid out as the image is.

import { go } from "../../web/address/link.js";
import { availableWidth } from "../../web/draw/available_width.js";
import { h } from "../../web/draw/dom.js";
import { box, drawing, pressable, text } from "../../web/draw/draw.js";
import { flow, moved, stack, wordsPiece } from "../../web/draw/flow.js";
import { headline } from "../../web/draw/large.js";
import { cells, legendPiece } from "../../web/draw/matrix.js";
import { fixed, range, sum, Tensor } from "../../web/draw/numbers.js";
import { credit, PatchGrid } from "./patch_grid.js";

const map = (grid, likeness) =>
  cells({ x: 0, y: 0, data: likeness.folded(grid.rows), cell: [grid.wide, grid.tall], merged: true });

/** The same numbers in one line, which is all that the model is told of the order. */
function inOrder({ likeness }, count, patch, width, t) {
  const cell = width / count;
  const number = (at, style) => text((at - 0.5) * cell, 36, String(at), `tiny ${style}`);
  const marks = [
    cells({ x: 0, y: 0, data: new Tensor([1, count], likeness.values), cell: [cell, 26], merged: true }),
    box((patch - 1) * cell, 0, cell, 26, "cursor"),
    number(1, "muted"),
    number(count, "end muted"),
    Math.min(patch, count - patch) * cell > 34 && number(patch, "middle bold"),
  ];
  return stack([wordsPiece(t("in_order", { count }), width, "bold"), { marks, width, height: 43 }], 5);
}

function others(data, whole, side, t) {
  const { down, across, likeness } = data.tiles;
  const grid = new PatchGrid(data, (side + 12) / Math.max(down.length, across.length) - 12);
  const tile = (at) => {
    const [row, column] = [Math.floor(at / across.length), at % across.length];
    const patch = grid.patchAt(down[row], across[column]);
    return moved(
      column * (grid.width + 12),
      row * (grid.height + 12),
      h(
        "g.thumbnail",
        { ...pressable(() => go({ patch })), "aria-label": t("from_patch", grid.named(patch)) },
        map(grid, likeness.at(at)),
        grid.outline(patch, "thin"),
        box(0, 0, grid.width, grid.height, "outline"),
      ),
    );
  };
  return whole.piece(t("others", { count: likeness.shape[0] }), range(likeness.shape[0]).map(tile));
}

export default function positions(data, state, t, read) {
  const { width: whole, narrow } = availableWidth();
  const width = whole - 4; // for outlines at the edge
  const side = narrow ? Math.min(width, 420) : Math.min(320, (width - 33) / 3);
  const grid = new PatchGrid(data, side);
  const [row, column] = grid.place(read.patch);
  const credited = credit(data, state, t, t("from_patch", grid.named(read.patch)));
  const chooser = grid.surface({
    label: `${t("from_patch", grid.named(state.patch || read.patch))}. ${t("by_arrows")}`,
    patch: state.patch,
    move: (patch) => go({ patch }),
  });
  const panel = (title, ...marks) => grid.piece(title, marks, grid.outline(state.patch), chooser);
  const panels = [
    !narrow && panel(t("choose_patch"), grid.photo(data.image), grid.cuts()),
    panel(t("laid_out"), map(grid, data.likeness)),
    others(data, grid, side, t),
  ];
  const key = flow(
    [legendPiece({ ends: t("unlike_alike") }), wordsPiece(t("cosine", data), Math.min(width, 620))],
    width,
    { lineGap: 4 },
  );
  const line = inOrder(data, grid.count, read.patch, narrow ? width : 2 * side + 32 + grid.width, t);
  const all = narrow
    ? stack([panels[1], key, line, panels[2]], 10)
    : stack([flow(panels, width), line, key], 8);

  const rest = range(grid.count).filter((at) => at + 1 !== read.patch);
  const isInLine = (at) => grid.place(at + 1)[0] === row || grid.place(at + 1)[1] === column;
  const mean = (places) => fixed(sum(places.map((at) => data.likeness.at(at))) / (places.length || 1));
  const said = { near: mean(rest.filter(isInLine)), far: mean(rest.filter((at) => !isInLine(at))) };
  grid.tabulate(t("picture"), { [t("likeness")]: data.likeness });
  const height = all.height + 2;
  return [
    headline(t("says", said), t("try")),
    drawing({ width: whole, fits: whole, height, label: t("picture") }, moved(2, 0, all.marks)),
    credited,
  ];
}
