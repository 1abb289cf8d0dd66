// The side column: the map, a box for a translation of one's own, and the model's card.

import { textBox } from "../controls/text_box.js";
import { menu } from "../controls/widgets.js";
import { h } from "../draw/dom.js";
import { described, map } from "./map.js";

const LINES = {
  words: (words) =>
    h(
      "p",
      words.split("**").map((piece, index) => (index % 2 ? h("strong", piece) : piece)),
    ),
  text: (text) => h("p.as-written", text),
  code: (code) => h("p.as-written", h("code", code)),
};

export default function side({ target, card, ...model }, state, t) {
  // While the map describes a model in training, the buttons of the open model would mislead.
  const about = target &&
    !described && [
      menu("lab-target", target.title, [
        h("p", h("strong", target.label), " · ", target.about),
        textBox(target),
      ]),
      menu(
        "lab-card",
        card.title,
        card.lines.map(([kind, line]) => LINES[kind](line)),
      ),
    ];
  return [map(model, state, t), h("div.about-model", about)];
}
