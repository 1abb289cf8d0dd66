// The buttons under one of Streamlit's Plotly charts.

import { tabulatePlot } from "../plot.js";
import { tabulateMatrix, takeaway } from "../takeaway.js";

export default function chart({ key, plot }) {
  if (plot.grid) tabulateMatrix(plot.title, plot.grid);
  else tabulatePlot(plot);
  return takeaway(plot.title, () => [...document.querySelectorAll(`.st-key-chart-${key} .main-svg`)]);
}
