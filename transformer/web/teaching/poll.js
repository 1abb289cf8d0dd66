// A step's options: a guess of one's own, a vote, or the class's tally.

import { button } from "../controls/widgets.js";
import { h } from "../draw/dom.js";
import { sum } from "../draw/numbers.js";
import { problemOf } from "../requests/api.js";
import { isCut } from "../requests/outbox.js";
import {
  askAgain,
  endClass,
  isAt,
  isLeading,
  isTeacher,
  room,
  trouble,
  unsentVote,
  vote,
} from "./classroom.js";

/** The room, if it is at this step. After an edit, its tally waits until the card has the same options. */
const roomAt = (lesson, { number, poll }) =>
  room?.lesson === lesson && room.number === number && room.poll === poll ? room : null;

/** `guess` counts from 0, and `choose` reveals the answer. `say` draws an option's words. */
export function optionsOf(lesson, step, { guess, choose, say }) {
  const live = roomAt(lesson, step);
  const given = live?.vote ? live.vote - 1 : guess;
  const option = (words, index) => {
    if (step.held) {
      const chosen = live && (unsentVote() || live.vote);
      const more = { "aria-pressed": chosen === index + 1, disabled: live?.open ? null : "" };
      return button(say(words), () => vote(index + 1), more);
    }
    const verdict = !step.answer ? "" : index + 1 === step.answer ? "right" : index === given ? "wrong" : "";
    const [mark, count] = [{ right: "✓ ", wrong: "✗ " }[verdict], live?.tally?.[index]];
    const share = count === undefined ? null : `--share:${(100 * count) / (sum(live.tally) || 1)}%`;
    return button([mark, say(words), share && h("strong.number", String(count))], () => choose(index), {
      class: `${verdict} ${share ? "tallied" : ""}`,
      style: share,
    });
  };
  return step.options.length > 0 && h("div.options", step.options.map(option));
}

/** What the card says about the class. `reopen` shows the step without its answer. */
export function roomLine(lesson, step, reopen, t) {
  const live = roomAt(lesson, step);
  const line = (...parts) => h("div.controls.tight.live", parts);
  if (isLeading() && room.lesson === lesson) {
    const again = () => {
      askAgain();
      reopen();
    };
    const counts = live?.tally.length > 0;
    return line(
      h("span.muted", t("leading")),
      counts && h("strong", { "data-votes": "" }, t("votes", { count: sum(live.tally) })),
      counts && !live.open && button(t("ask_again"), again, { class: "text" }),
      button(t("end"), endClass, { class: "text" }),
    );
  }
  if (isTeacher || (!step.held && !isAt(live))) return null;
  const progress = () => (unsentVote() ? (isCut ? "unsent" : "sending") : live.vote ? "voted" : "vote");
  const asks = step.held && (live?.open && step.options.length ? progress() : "held");
  return line(
    isAt(live) && h("span.muted", t("following")),
    asks && h("strong", t(asks)),
    trouble && h("span.warn", problemOf(trouble, t)),
  );
}
