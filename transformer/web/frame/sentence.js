// The sentence, the model's output, and the menus beside them: examples, task prefixes and models.

import { boxText, go, linkTo } from "../address/link.js";
import { textBox } from "../controls/text_box.js";
import { button, menu } from "../controls/widgets.js";
import { isolated } from "../draw/direction.js";
import { h } from "../draw/dom.js";
import { askForModel, keepUp } from "./open_model.js";
import { progress } from "./writing.js";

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

function prefixMenu({ title, about, options, box }) {
  const option = ({ title: words, value, is_chosen: isChosen }) =>
    button(words, () => go({ task_prefix: value }), { "aria-pressed": isChosen });
  return menu("lab-task_prefix", title, [
    h("p.muted", about),
    h("div.options.column", options.map(option)),
    h("label.field", box.label, textBox(box)),
  ]);
}

/** The model menu's last line. The dialog waits until the menu has closed. */
const anotherModel = (t) =>
  button(
    [h("strong", `${t("model_dialog")}…`), h("span.muted", t("model_dialog_about"))],
    () => setTimeout(askForModel),
    { class: "another-model", "data-opens": "model" },
  );

export default function sentence(data, state, t, read) {
  const { box, output, unsure, examples, prefixes, models, chosen, another } = data;
  // At rest the output shows its beginning, as the pictures do, unless its end is what was chosen.
  const follows = data.progress?.status === "going" || read.stopped_at > 0 || read.max_new_tokens > 0;
  // A sentence that the server has yet to see goes along too, since it may be readable.
  const opening = ({ changes, keeps_text: keepsText }) => {
    const { text, ...others } = changes;
    return keepsText || boxText("text") !== read.text ? others : changes;
  };
  const entry = (name) => [...models, ...(another?.elsewhere ?? [])].find((one) => one.name === name);
  const open = (name) => go(opening(entry(name)), { page: entry(name).page });
  keepUp({ missing: another?.missing, model: read.model, t, has: entry, open });
  return h(
    "div.sentence",
    textBox(box, "textarea", { rows: 1, disabled: state.controls ? null : "" }),
    h(
      "div.translation",
      { tabindex: 0, "data-follows": data.progress && follows },
      h("p", marked(output, unsure)),
    ),
    data.progress && !data.has_own_progress ? progress(data.progress, state, t) : h("div", { hidden: "" }),
    h(
      "div.pickers",
      menu(
        "lab-examples",
        t("examples"),
        examples.map((one) => item(one, one.changes)),
      ),
      prefixes && prefixMenu(prefixes),
      menu("lab-models", h("span.chosen-model", chosen), [
        models.map((one) => item(one, () => opening(one))),
        another && anotherModel(t),
      ]),
    ),
  );
}
