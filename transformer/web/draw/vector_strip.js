// A long vector as a block of coloured cells.

import { box } from "./draw.js";
import { cells } from "./matrix.js";
import { extent, typical } from "./numbers.js";

/** A piece for flow.js. Vectors that are drawn `like` the same one share a scale of colours. */
export function vectorStrip(vector, width, rows, like = vector) {
  const data = vector.folded(Math.min(rows, Math.ceil(vector.shape[0] / 24)));
  const [down, across] = data.shape;
  const tall = Math.min(16, width / across);
  const limit = Math.min(extent(like), 3 * typical(like));
  return {
    marks: [
      cells({ x: 0, y: 0, data, cell: [width / across, tall], limit, merged: true }),
      box(0, 0, width, tall * down, "outline"),
    ],
    width,
    height: tall * down,
  };
}
