// Plotly's line charts, redrawn for an exported file, which could not carry Plotly itself.

import { apartFromTheRun } from "../save/save_picture.js";
import { drawing } from "./draw.js";
import { key, plot } from "./plot.js";

export default function plots({ plots: all }) {
  apartFromTheRun();
  const width = 1100 / all.length;
  const looks = (curves) => curves.map((curve, look) => ({ ...curve, look }));
  return drawing(
    { height: 400, label: all.map(({ title }) => title).join("; ") },
    key(looks(all[0].curves), 0).marks,
    all.map((one, i) => plot([i * width, 26, width, 370], { ...one, curves: looks(one.curves) })),
  );
}
