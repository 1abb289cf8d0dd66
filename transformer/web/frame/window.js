// Which tokens of a long text the pictures show, and ways to move on to others.

import { go } from "../address/link.js";
import { button, closeMenu, menu } from "../controls/widgets.js";
import { h } from "../draw/dom.js";
import { clamp } from "../draw/numbers.js";

const PAUSE = 250; // ms for which the slider must rest, since each move runs the whole text again
let waiting;

/** The text may be longer than the menu that has just opened. */
const reveal = ({ currentTarget: control }) =>
  control.querySelector('[aria-expanded="true"] + .menu .shown')?.scrollIntoView({ block: "center" });

function side({ name, title, first: drawn, earliest, shown, pieces }, state, t, read) {
  const last = pieces.length - shown + 1;
  // A second press may come before the server has answered the first.
  const first = clamp((state[name] !== read[name] && state[name]) || drawn, earliest, last);
  const move = (to) => go({ [name]: clamp(to, earliest, last) });
  const step = (sign, words, to) =>
    button(sign, () => to === first || move(to), {
      "aria-label": words,
      "aria-disabled": to === first, // a button that was really disabled would lose the keyboard
      title: words,
    });
  const text = pieces.map((piece, at) =>
    h("span", { "data-at": at + 1, class: at + 1 >= first && at + 1 < first + shown ? "shown" : "" }, piece),
  );
  const onclick = ({ target }) => {
    if (!target.dataset.at) return;
    closeMenu();
    move(target.dataset.at - shown / 2);
  };
  const oninput = ({ target }) => {
    clearTimeout(waiting);
    waiting = setTimeout(move, PAUSE, Number(target.value));
  };
  return h(
    "div.window",
    { role: "group", "aria-label": title, "data-control": name, onclick: reveal },
    step("‹", t("earlier_tokens"), Math.max(earliest, first - shown)),
    step("›", t("later_tokens"), Math.min(last, first + shown)),
    menu(`lab-${name}`, title, [h("p.muted", t("choose_window")), h("p.whole-text", { onclick }, text)]),
    earliest < last &&
      h("input", {
        type: "range",
        min: earliest,
        max: last,
        value: first,
        "aria-label": t("first_shown"),
        oninput,
      }),
  );
}

export default ({ sides }, ...rest) =>
  h(
    "div.windows",
    sides.map((one) => side(one, ...rest)),
  );
