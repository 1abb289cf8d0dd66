// A coding exercise: its task, its stub to download, hints one at a time, and the reference.

import { go } from "../../web/address/link.js";
import { button, select } from "../../web/controls/widgets.js";
import { h } from "../../web/draw/dom.js";
import { save } from "../../web/save/files.js";
import { holdPlace } from "./place.js";

export default function code(exercise, state, t) {
  holdPlace(state);
  const { titles, name, file, hints } = exercise;
  const open = (practice) => go({ practice, hint: 0, reveal: 0 });
  const listed = titles.map(([one, title]) =>
    button(title, () => open(one), { "aria-pressed": one === state.practice }),
  );
  const download = () => save(new Blob([exercise.stub], { type: "text/x-python" }), file);
  const commands = [
    `attention-lab check ${file}`,
    exercise.opens && `attention-lab serve --practice ${file}`,
  ];
  const shown = hints.slice(0, state.hint);
  return h(
    "div.bank",
    state.controls === 1 && [
      h("div.topics", { role: "group", "aria-label": t("exercise") }, listed),
      h("label.control.topic", h("span.name", t("exercise")), select(titles, state.practice, open)),
    ],
    h(
      "section.card.coding",
      { "data-practice": name },
      h("h2", exercise.title),
      h("p", exercise.task),
      h("pre", state.reveal ? exercise.reference : exercise.signature),
      h(
        "div.controls.tight",
        button(t("download", { file }), download, { class: "primary" }),
        state.controls === 1 && [
          button(t("hint", { shown: shown.length, all: hints.length }), () =>
            go({ hint: (shown.length + 1) % (hints.length + 1) }),
          ),
          button(t("reference"), () => go({ reveal: 1 - state.reveal }), { "aria-pressed": !!state.reveal }),
        ],
      ),
      h(
        "ol",
        { "aria-live": "polite" },
        shown.map((hint) => h("li", hint)),
      ),
      h("p.muted", t("judge"), " ", exercise.opens && t("open")),
      h("pre", commands.filter(Boolean).join("\n")),
    ),
  );
}
