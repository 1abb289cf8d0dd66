// A run of questions asked afresh: a mock interview, or a review. Earlier answers stand until
// they are replaced, so a miss is not forgotten by setting out to try it again.

import { button, prose } from "../../web/controls/widgets.js";
import { h } from "../../web/draw/dom.js";
import { card, isAnswered, markOf, proof } from "./card.js";
import { keep, logAnswer, recall } from "./record.js";

/** { ids, turn, given, started, ended }, or nothing if none was begun. */
export const roundOf = (kind) => (recall(`round/${kind}`).ids ? recall(`round/${kind}`) : null);

export function begin(kind, questions) {
  const ids = questions.map(({ id }) => id);
  keep(`round/${kind}`, { ids, turn: 0, given: {}, started: Date.now(), ended: null });
}

export const end = (kind) => keep(`round/${kind}`, { ended: Date.now() });

export function roundCard(kind, questions, beside, state, t) {
  const round = roundOf(kind);
  const { ids, turn: index } = round;
  const question = questions.find(({ id }) => id === ids[index]);
  const place = [`${index + 1} / ${ids.length}`, question?.topic].filter(Boolean).join(" · ");
  const heading = [h("span", place), h("div.controls", beside)];
  const next = () => (index + 1 < ids.length ? keep(`round/${kind}`, { turn: index + 1 }) : end(kind));
  if (!question) {
    const parts = [h("p.conclusion", t("held")), h("div", button(t("next"), next, { class: "primary" }))];
    return h("section.card.asked", h("div.controls.apart.muted", heading), parts);
  }
  const given = round.given[question.id] ?? {};
  const jot = (changes) =>
    keep(`round/${kind}`, { given: { ...roundOf(kind).given, [question.id]: { ...given, ...changes } } });
  const turn = {
    question,
    heading,
    given,
    jot,
    answer(verdict) {
      logAnswer(question.id, verdict, isAnswered(given));
      jot(verdict);
    },
    next,
  };
  return card(turn, state, t);
}

/** Of all that was asked, also what has since been set as homework. */
export function scoreOf(round) {
  const marks = round.ids.map((id) => markOf(round.given[id]));
  const count = (mark) => marks.filter((one) => one === mark).length;
  return { right: count("right"), wrong: count("wrong"), skipped: count(""), all: marks.length };
}

export const roundList = (round, questions, t) =>
  h(
    "ul.verdicts",
    round.ids.map((id) => {
      const [question, mark] = [questions.find((one) => one.id === id), markOf(round.given[id])];
      const sign = { right: "✓", wrong: "✗" }[mark] ?? "–";
      const look = { class: mark === "right" ? "good" : "warn", role: "img" };
      return h(
        "li",
        h("strong", { ...look, "aria-label": t(`mark_${mark || "open"}`) }, sign),
        question
          ? h("span", prose(question.question), " ", mark !== "right" && proof(question, t))
          : h("span.muted", t("held")),
      );
    }),
  );
