// Stands in an exported lesson where a step has no picture.

import { h } from "./dom.js";

export default function notice({ text }) {
  return h("p.conclusion", text);
}
