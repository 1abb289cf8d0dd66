// An image cut into patches, drawn from its own top left corner. Patches count from 1, row by row.

import { h } from "../../web/draw/dom.js";
import { arrowKeys, box, text } from "../../web/draw/draw.js";
import { clipped } from "../../web/draw/large.js";
import { clamp, range } from "../../web/draw/numbers.js";
import { remarkOnly, tabulate } from "../../web/save/save_picture.js";

export const TITLE = 22; // the height of the line above an image

export class PatchGrid {
  /** `side` is the length of the image's longer side. */
  constructor({ grid: [rows, columns], pixels: [tall, wide] }, side) {
    const scale = side / Math.max(rows * tall, columns * wide);
    Object.assign(this, { rows, columns, count: rows * columns, tall: tall * scale, wide: wide * scale });
    Object.assign(this, { width: columns * this.wide, height: rows * this.tall });
  }

  /** Its row and column, from 0. */
  place = (patch) => [Math.floor((patch - 1) / this.columns), (patch - 1) % this.columns];
  patchAt = (row, column) => 1 + row * this.columns + column;

  /** The values for words such as "row {row}, column {column}". */
  named(patch) {
    const [row, column] = this.place(patch);
    return { patch, row: row + 1, column: column + 1 };
  }

  photo = (href, x = 0, y = 0) =>
    h("image", { href, x, y, width: this.width, height: this.height, preserveAspectRatio: "none" });

  /** One patch of the image, alone. */
  cutOut(href, patch, x, y) {
    const [row, column] = this.place(patch);
    const viewBox = `${column * this.wide} ${row * this.tall} ${this.wide} ${this.tall}`;
    return h("svg", { x, y, width: this.wide, height: this.tall, viewBox }, this.photo(href));
  }

  /** The cuts between the patches. */
  cuts() {
    const across = range(this.rows - 1).map((row) => `M0 ${(row + 1) * this.tall}h${this.width}`);
    const down = range(this.columns - 1).map((column) => `M${(column + 1) * this.wide} 0v${this.height}`);
    return h("path.cuts", { d: [...across, ...down].join("") });
  }

  /** One shape that covers these patches. */
  cover(patches, style, more = {}) {
    const square = (patch) => {
      const [row, column] = this.place(patch);
      const [x, y, w, t] = [column * this.wide, row * this.tall, this.wide, this.tall].map((n) =>
        n.toFixed(2),
      );
      return `M${x} ${y}h${w}v${t}h-${w}z`;
    };
    return h("path", { d: patches.map(square).join(""), class: style, ...more });
  }

  /** Marks the chosen patch, so that it shows on any colour. */
  outline = (patch, style = "") =>
    patch > 0 && ["halo", "chosen-patch"].map((line) => this.cover([patch], `${line} ${style}`));

  /** Lies over the image. A click or Enter will `press` a patch, and the arrow keys `move` to one. */
  surface({ label, patch, move, press = move }) {
    const onclick = ({ currentTarget, clientX, clientY }) => {
      const { left, top, width, height } = currentTarget.getBoundingClientRect();
      const index = (share, count) => clamp(Math.floor(share * count), 0, count - 1);
      press(
        this.patchAt(
          index((clientY - top) / height, this.rows),
          index((clientX - left) / width, this.columns),
        ),
      );
    };
    const arrows = arrowKeys(this.place(patch || 1), [this.rows, this.columns], (...to) =>
      move(this.patchAt(...to)),
    );
    const onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return arrows(event);
      event.preventDefault();
      press(patch || 1);
    };
    const attributes = { tabindex: 0, role: "application", "aria-label": label, onclick, onkeydown };
    return box(0, 0, this.width, this.height, "surface patches", attributes);
  }

  /** A piece for flow.js: `marks` of the image's size, under a title. */
  piece(title, ...marks) {
    return {
      marks: [
        text(0, 8, [clipped(title, this.width, 13.5)], "bold"),
        h("g", { transform: `translate(0 ${TITLE})` }, marks),
      ],
      width: this.width,
      height: TITLE + this.height,
    };
  }

  /** A table with a row for each patch, and a column for each list. With `cls`, a list starts with [CLS]. */
  tabulate(title, lists, cls = false) {
    const name = (patch) =>
      patch ? `[${patch}] r${this.named(patch).row}c${this.named(patch).column}` : "[CLS]";
    tabulate(title, () => ({
      columns: ["", ...Object.keys(lists)],
      rows: range(this.count + cls).map((at) => [
        name(at + !cls),
        ...Object.values(lists).map((list) => list.at(at)),
      ]),
    }));
  }
}

/** A label may list several names, and the first is enough. */
export const shortLabel = (label) => label.split(", ")[0];

/** The photograph's credit. Whatever is saved carries it too, with these further `lines`. */
export function credit({ name }, state, t, ...lines) {
  const said = name === "own" ? "" : t(`credit_${name}`);
  remarkOnly(...lines, [state.vit, said].filter(Boolean).join(" · "));
  return said && h("p.muted.photo-credit", said);
}
