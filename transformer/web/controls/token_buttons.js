// A sentence as a row of buttons, which wraps, for choosing one of its tokens.

import { h } from "../draw/dom.js";
import { described, spelled } from "../draw/tokens.js";
import { button } from "./widgets.js";

/** `offered(index)` says which tokens are there; `colour` may be "q" or "k". */
export const tokenButtons = (label, tokens, { chosen, choose, offered = () => true, colour = "" }) =>
  h(
    "div.token-buttons",
    { role: "group", "aria-label": label, class: colour },
    h("strong", label),
    tokens.map(
      (token, index) =>
        offered(index) &&
        button(spelled(token), () => choose(index), {
          "aria-pressed": index === chosen,
          "data-tip": described(token),
        }),
    ),
  );
