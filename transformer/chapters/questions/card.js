// One interview question: the options or a box to answer from memory, then the model answer.

import { linkTo } from "../../web/address/link.js";
import { linkToProof } from "../../web/controls/folds.js";
import { button, prose } from "../../web/controls/widgets.js";
import { h } from "../../web/draw/dom.js";
import { optionButtons } from "../../web/frame/quiz.js";

const LONGEST_NOTE = 2000;

export const isAnswered = (given) => typeof given?.right === "boolean";
export const markOf = (given) => (isAnswered(given) ? (given.right ? "right" : "wrong") : "");

/** The view that proves it, or else the paper that does. */
export const proof = ({ changes, page, source }, t) =>
  page === null
    ? h("span.muted", t("no_view", { source }))
    : h("a", linkToProof(changes, { page, fresh: true }), t("see_it"));

const modelAnswer = (question, t) => [
  h("p.conclusion", h("strong", t("short_answer")), " ", prose(question.because), " ", proof(question, t)),
  question.code && h("pre", question.code),
  question.practice &&
    h(
      "p",
      h("a", linkTo({ view: "code", practice: question.practice }, { page: "questions" }), t("write_it")),
    ),
  h(
    "details",
    h("summary", h("strong", t("follow_up")), " ", prose(question.follow_up)),
    h("p", prose(question.reply)),
  ),
  question.page !== null && h("p.muted.source", t("source", question)),
];

/** `given` is { right, option, note, shown }. `jot` changes the last two, and `answer` the first two. */
export function card({ question, heading, given, jot, answer, next }, state, t) {
  const recalls = state.mode === "recall" && state.controls;
  const answered = isAnswered(given);
  const open = answered || (recalls && given.shown);
  const choose = (option) => answered || answer({ right: option === question.answer, option });
  const judge = (right) =>
    button(t(right ? "knew" : "did_not"), () => answer({ right }), { "aria-pressed": given.right === right });
  const onward = (event) => {
    const section = event.target.closest(".card");
    next();
    section.focus();
  };
  return h(
    "section.card.asked",
    { "data-question": question.id, tabindex: -1 },
    h("div.controls.apart.muted", heading),
    h("h2", prose(question.question)),
    recalls
      ? h("textarea.wide", {
          rows: 3,
          maxlength: LONGEST_NOTE,
          "aria-label": t("your_answer"),
          placeholder: t("your_answer"),
          value: given.note,
          oninput: (event) => jot({ note: event.target.value }),
        })
      : h("div.options.column", optionButtons(question, answered ? (given.option ?? -1) : undefined, choose)),
    h("div.stacked", { role: "status" }, open && modelAnswer(question, t)),
    h(
      "div.controls.tight",
      recalls &&
        (open
          ? [judge(true), judge(false)]
          : button(t("show_answer"), () => jot({ shown: true }), { class: "primary" })),
      button(t(answered ? "next" : "skip"), onward, { class: answered ? "primary" : "" }),
    ),
  );
}
