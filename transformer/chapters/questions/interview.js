// The bank, one question at a time, beside the list of its topics.

import { go } from "../../web/address/link.js";
import { button, select } from "../../web/controls/widgets.js";
import { h } from "../../web/draw/dom.js";
import { card, isAnswered, markOf } from "./card.js";
import { holdPlace } from "./place.js";
import { byTopic, progress, rightOf } from "./progress.js";
import { answerTo, keep, logAnswer, watch } from "./record.js";

export default function interview({ questions, held }, state, t) {
  watch(state);
  holdPlace(state);
  const question = questions.find(({ number }) => number === state.question);
  const topics = byTopic(questions);
  const open = (topic) => {
    const all = topics.get(topic);
    go({ question: (all.find(({ id }) => !isAnswered(answerTo(id))) ?? all[0]).number });
  };
  const whole = byTopic([...questions, ...held]);
  const score = (all) => `${rightOf(all)}/${all.length}`;
  const listed = [...topics.keys()].map((topic) =>
    button([h("span", topic), h("span.muted.number", score(whole.get(topic)))], () => open(topic), {
      "aria-pressed": topic === question?.topic,
    }),
  );
  const names = [...(question ? [] : [["", t("topic")]]), ...[...topics.keys()].map((one) => [one, one])];
  const instead = () =>
    held.some(({ number }) => number === state.question)
      ? h("p.conclusion", t("held"))
      : progress(questions, held, state, t);
  return h(
    "div.bank",
    state.controls === 1 && [
      h("div.topics", { role: "group", "aria-label": t("topic") }, listed),
      h("label.control.topic", h("span.name", t("topic")), select(names, question?.topic ?? "", open)),
    ],
    question ? asked(question, questions, topics.get(question.topic), state, t) : instead(),
  );
}

function asked(question, questions, siblings, state, t) {
  const { id } = question;
  const given = answerTo(id);
  const steps = siblings.map((one, index) => {
    const mark = markOf(answerTo(one.id));
    return button({ right: "✓", wrong: "✗" }[mark] ?? String(index + 1), () => go({ question: one.number }), {
      class: mark,
      "aria-current": one === question ? "step" : null,
      "aria-label": `${index + 1}. ${one.question} (${t(`mark_${mark || "open"}`)})`,
      "data-tip": one.question,
    });
  });
  const following = questions[questions.indexOf(question) + 1];
  const turn = {
    question,
    heading: [h("span", question.topic), h("div.options.numbered", steps)],
    given,
    jot: (changes) => keep(`question/${id}`, changes),
    answer: (verdict) => logAnswer(id, verdict, isAnswered(given)),
    next: () => go(following ? { question: following.number } : { view: "review" }),
  };
  return card(turn, state, t);
}
