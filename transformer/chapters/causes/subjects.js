// What is explained: a token, a label, a token's label or a likeness. And the choice of another.

import { go } from "../../web/address/link.js";
import { stepButtons } from "../../web/controls/steps.js";
import { tokenButtons } from "../../web/controls/token_buttons.js";
import { spelled } from "../../web/draw/tokens.js";

/** The values for sentences about it. The model's kind decides which of them its words use. */
export function subjectOf({ tokens, step, labels, label }, t) {
  const [token, name] = [tokens[step], labels[label]].map((one) => (one ? spelled(one) : ""));
  return { subject: t("subject", { token, label: name }), measure: t("measure"), token, label: name };
}

/** Only a model could answer another choice, so a saved file offers none. */
export const otherSubjects = (data, state, t, offered) =>
  !state.offline && [
    stepButtons(data, t("which"), offered, { view: state.view, label: null }),
    data.labels.length > 1 &&
      tokenButtons(t("which_label"), data.labels, {
        chosen: data.label,
        choose: (index) => go({ label: index + 1 }),
      }),
  ];
