// A mock interview: ten questions from ten topics, against the clock.

import { go, preview } from "../../web/address/link.js";
import { button } from "../../web/controls/widgets.js";
import { h } from "../../web/draw/dom.js";
import { holdPlace } from "./place.js";
import { byTopic } from "./progress.js";
import { watch } from "./record.js";
import { begin, end, roundCard, roundList, roundOf, scoreOf } from "./round.js";

const COUNT = 10;
const MINUTES = 15;
const ALLOWED = MINUTES * 60_000;

const shuffled = (all) =>
  all
    .map((one) => [Math.random(), one])
    .sort(([a], [b]) => a - b)
    .map(([, one]) => one);

function clock(milliseconds) {
  const seconds = Math.round(milliseconds / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

setInterval(() => document.querySelector('.lab [role="timer"]') && preview({}), 1000);

export default function mock({ questions }, state, t) {
  watch(state);
  holdPlace(state);
  const round = roundOf("mock");
  const draw = () => shuffled([...byTopic(questions).values()]).map((topic) => shuffled(topic)[0]);
  const start = (words) =>
    button(t(words), () => begin("mock", draw().slice(0, COUNT)), { class: "primary" });
  if (!round) {
    return h(
      "section.card.asked",
      h("h2", t("mock_title", { count: COUNT, minutes: MINUTES })),
      h("p", t("mock_about")),
      h("div", start("mock_start")),
    );
  }
  const used = Math.min((round.ended ?? Date.now()) - round.started, ALLOWED);
  if (!round.ended && used < ALLOWED) {
    const left = h("strong.clock.number", { role: "timer" }, t("left", { time: clock(ALLOWED - used) }));
    return roundCard("mock", questions, [left, button(t("finish"), () => end("mock"))], state, t);
  }
  return h(
    "section.card.asked",
    h("h2", t("mock_score", { ...scoreOf(round), time: clock(used) })),
    used === ALLOWED && h("p.warn", t("time_up")),
    roundList(round, questions, t),
    h(
      "div.controls.tight",
      start("mock_again"),
      button(t("to_review"), () => go({ view: "review" })),
    ),
  );
}
