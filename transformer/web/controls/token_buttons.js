// A sentence as a row of buttons, which wraps, for choosing one of its tokens.

import { h } from "../draw/dom.js";
import { arrowKeys } from "../draw/draw.js";
import { described, spelled } from "../draw/tokens.js";
import { button } from "./widgets.js";

export const MOST_BUTTONS = 80; // more than these scroll, and are one stop for the Tab key

/** `offered(index)` says which tokens are there; `colour` may be "q" or "k". */
export function tokenButtons(label, tokens, { chosen, choose, offered = () => true, colour = "" }) {
  const scrolls = tokens.filter((_, index) => offered(index)).length > MOST_BUTTONS;
  const one = (token, index) =>
    button(spelled(token), () => choose(index), {
      "aria-pressed": index === chosen,
      "data-tip": described(token),
      tabindex: scrolls ? -1 : null,
    });
  const keys = { tabindex: 0, onkeydown: arrowKeys([0, chosen], [1, tokens.length], (_, at) => choose(at)) };
  return h(
    "div.token-buttons",
    {
      role: "group",
      "aria-label": label,
      class: `${colour} ${scrolls ? "scrolls" : ""}`,
      ...(scrolls && keys),
    },
    h("strong", label),
    tokens.map((token, index) => offered(index) && one(token, index)),
  );
}

addEventListener("lab-drawn", () => {
  for (const chosen of document.querySelectorAll('.token-buttons.scrolls [aria-pressed="true"]')) {
    const row = chosen.parentNode;
    if (row.shown === chosen) continue; // the learner may have scrolled away since
    row.shown = chosen;
    row.scrollTop = chosen.offsetTop - (row.clientHeight - chosen.offsetHeight) / 2;
  }
});
