// Progress, and the missed questions as they come back.

import { button } from "../../web/controls/widgets.js";
import { h } from "../../web/draw/dom.js";
import { holdPlace } from "./place.js";
import { progress } from "./progress.js";
import { watch } from "./record.js";
import { end, roundCard, roundOf, scoreOf } from "./round.js";

const FRESH = 3_600_000; // for so long, the last round's score is shown

export default function review({ questions, held }, state, t) {
  watch(state);
  holdPlace(state);
  const round = roundOf("review");
  if (round && !round.ended) {
    const stop = button(t("finish"), () => end("review"));
    return roundCard("review", questions, stop, state, t);
  }
  return h(
    "div.stacked",
    Date.now() - round?.ended < FRESH && h("p.conclusion.asked", t("round_score", scoreOf(round))),
    progress(questions, held, state, t),
  );
}
