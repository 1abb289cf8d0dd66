// Step or play through a sequence. The frames are drawn here: only the last is sent to the server.

import { go, preview } from "../address/link.js";
import { h } from "../draw/dom.js";
import { button } from "./widgets.js";

let timer = null;

function halt() {
  clearInterval(timer);
  timer = null;
}

addEventListener("lab-moved", halt); // any other choice stops the playing

/** Buttons for the parameter `name`, now at `position` of `first` to `count`. */
export function player(name, position, count, pace, t, first = 1) {
  const play = () => {
    let frame = position < count ? position + 1 : first;
    timer = setInterval(() => (++frame < count ? preview({ [name]: frame }) : move(count)), pace);
    preview({ [name]: frame });
  };
  const move = (to) => {
    halt();
    go({ [name]: Math.max(first, Math.min(count, to)) });
  };
  return h(
    "div.player",
    button("‹", () => move(position - 1), { "aria-label": t("previous") }),
    button(t(timer ? "pause" : "play"), timer ? () => move(position) : play, { class: "primary" }),
    button("›", () => move(position + 1), { "aria-label": t("following") }),
    h("span.muted.count", `${position} / ${count}`),
  );
}
