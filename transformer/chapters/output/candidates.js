// What both pictures of a decoding step do with its candidates.

import { go } from "../../web/address/link.js";
import { player } from "../../web/controls/player.js";
import { button } from "../../web/controls/widgets.js";
import { clamp } from "../../web/draw/numbers.js";
import { placed, tabulate } from "../../web/save/save_picture.js";

/** Which of `steps` is shown, from 0. The address counts the `earlier` ones of a long text too. */
export const stepOf = ({ steps, opening, earlier }, state) =>
  clamp(state.step ? state.step - earlier : opening, 1, steps.length) - 1;

export const stepPlayer = ({ steps, earlier }, now, pace, t) =>
  player("step", earlier + now + 1, earlier + steps.length, pace, t, earlier + 1);

/** Make the model take the token `id` at step `now`, from 0. Words forced later on no longer apply. */
export function force(state, now, id) {
  const earlier = state.force.split(",").filter((entry) => entry && parseInt(entry, 10) <= now);
  go({ force: [...earlier, `${now + 1}.${id}`].join(","), step: now + 1 });
}

export const isForceable = ({ chooser }) => chooser === "model";

export const undoButton = ({ forced }, t) =>
  forced.length > 0 && button(t("unforce"), () => go({ force: "" }), { class: "off" });

export function tabulateCandidates(candidates, sampled, t) {
  tabulate(t("probability"), () => ({
    columns: ["", "logit", t("probability"), ...(sampled ? [t("chance")] : [])],
    rows: candidates.map((one, i) => [
      placed(i, one.token.text),
      one.logit,
      one.probability,
      ...(sampled ? [one.chance] : []),
    ]),
  }));
}
