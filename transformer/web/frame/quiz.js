// A question to predict, then check.

import { preview } from "../address/link.js";
import { linkToProof } from "../controls/folds.js";
import { button, prose } from "../controls/widgets.js";
import { h } from "../draw/dom.js";

const answers = new Map(); // by question; a guess is private, so it stays out of the address

export const guess = (id) => answers.get(id);
export const guessed = (id) => answers.has(id);

export function answer(id, index) {
  answers.set(id, index);
  preview({});
}

/** A button for each option. Once one is `given`, it and the right one are marked. */
export const optionButtons = (question, given, choose) =>
  question.options.map((words, index) => {
    const verdict =
      given === undefined ? "" : index === question.answer ? "right" : index === given ? "wrong" : "";
    const mark = { right: "✓ ", wrong: "✗ " }[verdict];
    return button([mark, prose(words)], () => choose(index), { class: verdict });
  });

export const options = (id, question) =>
  h(
    "div.options",
    optionButtons(question, answers.get(id), (index) => answer(id, index)),
  );

export default function quiz({ questions }, _state, t) {
  const asked = questions.map((question) =>
    h(
      "div.question",
      h("p", h("strong", prose(question.question))),
      options(question.id, question),
      guessed(question.id) &&
        h(
          "p",
          { role: "status" },
          prose(question.because),
          " ",
          h("a", linkToProof(question.changes, { page: question.page }), t("see_it")),
        ),
    ),
  );
  return h("section.card", h("h2", t("predict")), asked);
}
