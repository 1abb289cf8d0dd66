// What both pictures of a decoding step do with its candidates.

import { go } from "../../web/address/link.js";
import { button } from "../../web/controls/widgets.js";
import { placed, tabulate } from "../../web/save/save_picture.js";

/** The step that is shown, from 0. */
export const stepOf = ({ steps, opening }, state) => Math.min(state.step || opening, steps.length) - 1;

/** Make the model take the token `id` at step `now`. Words forced later on no longer apply. */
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
