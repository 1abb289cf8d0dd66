// The sentence, the model's output, and the menus beside them: examples, and models.

import { boxText, linkTo } from "../address/link.js";
import { textBox } from "../controls/text_box.js";
import { menu } from "../controls/widgets.js";
import { isolated } from "../draw/direction.js";
import { h } from "../draw/dom.js";

const item = ({ title, about, page }, changes) =>
  h(
    "a",
    linkTo(changes, { page }),
    h("strong", isolated(title)),
    h("span.muted", about.replace(/(?<=^→ ).*/s, isolated)),
  );

/** The output, with the tokens marked that the model was unsure of. Each is [start, end]. */
function marked(output, unsure) {
  const characters = [...output];
  const cuts = unsure.flatMap(([start, end]) => [start + (characters[start] === " " && start < end), end]);
  return [0, ...cuts].map((from, index) => {
    const piece = characters.slice(from, cuts[index]).join("");
    return index % 2 ? h("mark", piece) : piece;
  });
}

export default function sentence({ box, output, unsure, examples, models, chosen }, state, t, read) {
  // A sentence that the server has yet to see goes along too, since it may be readable.
  const opening = ({ changes, keeps_text: keepsText }) => {
    const { text, ...others } = changes;
    return keepsText || boxText("text") !== read.text ? others : changes;
  };
  return h(
    "div.sentence",
    textBox(box, "textarea", { rows: 1, disabled: state.controls ? null : "" }),
    h("div.translation", { tabindex: 0 }, h("p", marked(output, unsure))),
    h(
      "div.pickers",
      menu(
        "lab-examples",
        t("examples"),
        examples.map((one) => item(one, one.changes)),
      ),
      menu(
        "lab-models",
        h("span.chosen-model", chosen),
        models.map((one) => item(one, () => opening(one))),
      ),
    ),
  );
}
