// For the teacher: each time that a lesson was led, with its votes as the questions then stood.

import { button } from "../controls/widgets.js";
import { h } from "../draw/dom.js";
import { room } from "./classroom.js";

/** Not for the sitting that is under way. */
export const resumeButton = (panel, name, { id, step }, t) =>
  panel.list.leads &&
  room?.sitting !== id &&
  button(
    t("resume", { number: Math.max(step, 1) }),
    panel.does(() => panel.resume(name, id)),
  );

export function sittings(panel, t) {
  const { name, sittings: all } = panel.lesson;
  const when = new Intl.DateTimeFormat(document.documentElement.lang, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const tally = ({ question, options, counts }) =>
    h(
      "p",
      question || t("question_gone"),
      " ",
      h(
        "span.muted",
        options.map((words, at) => t("option_count", { words, count: counts[at] })).join(" · "),
      ),
    );
  const row = (sitting) =>
    h(
      "li",
      h(
        "div.about",
        h("strong", when.format(1000 * sitting.begun)),
        sitting.polls.length ? sitting.polls.map(tally) : h("p.muted", t("no_votes")),
      ),
      resumeButton(panel, name, sitting, t),
    );
  return all.length > 0 && [h("h3", t("sittings")), h("ul.rows.sittings", all.map(row))];
}
