// A question to predict, then check.

import { h } from "../dom.js";
import { linkTo, preview } from "../link.js";
import { button, prose } from "../widgets.js";

const answers = new Map(); // by question; a guess is private, so it stays out of the address

export const guessed = (id) => answers.has(id);

export function answer(id, index) {
  answers.set(id, index);
  preview({});
}

export function options(id, { options: all, answer: right }) {
  const verdict = (index) =>
    !guessed(id) ? "" : index === right ? "right" : index === answers.get(id) ? "wrong" : "";
  const mark = { right: "✓ ", wrong: "✗ " };
  return h(
    "div.options",
    all.map((words, index) =>
      button([mark[verdict(index)], prose(words)], () => answer(id, index), { class: verdict(index) }),
    ),
  );
}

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
          h("a", linkTo(question.changes, { page: question.page }), t("see_it")),
        ),
    ),
  );
  return h("section.card", h("h2", t("predict")), asked);
}
