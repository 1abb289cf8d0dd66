// The buttons under one of Streamlit's Plotly charts.

import { tabulatePlot } from "../draw/plot.js";
import { apartFromTheRun, saveButtons, tabulateMatrix } from "./save_picture.js";

export default function chart({ key, plot }) {
  apartFromTheRun();
  if (plot.grid)
    tabulateMatrix(plot.title, plot.grid, null, null, undefined, 0); // as its axes count
  else tabulatePlot(plot);
  return saveButtons(plot.title, () => [...document.querySelectorAll(`.st-key-chart-${key} .main-svg`)]);
}
