// A few amounts as bars on one scale, narrow enough for a phone.

import { tabulate } from "../save/save_picture.js";
import { availableWidth } from "./available_width.js";
import { drawing, meter, plain, text } from "./draw.js";

/** The width to draw at in one of two columns: a laptop magnifies it, and a phone has all of it. */
export const half = () => Math.min(440, availableWidth().width);

/** Each row is { name, amount, shown, marked }. `unit` heads the column of the Numbers table. */
export function amounts(label, unit, rows, pitch = 50) {
  const most = Math.max(...rows.map(({ amount }) => amount), 1);
  tabulate(label, () => ({ columns: ["", unit], rows: rows.map(({ name, amount }) => [name, amount]) }));
  return drawing(
    { width: half(), fits: half(), height: rows.length * pitch + 24, label },
    text(0, 9, label, "muted"),
    rows.map(({ name, amount, shown, marked }, index) => {
      const y = 35 + index * pitch;
      return [
        text(0, y, plain(name), marked ? "large bold" : "large"),
        text(half(), y, plain(shown), "end large bold number"),
        meter(0, y + 11, half(), pitch > 40 ? 14 : 9, amount / most, marked ? "positive" : "before"),
      ];
    }),
  );
}
