// How far a published model has written, with Stop, Go on and the limit. See page/writing.py.

import { go } from "../address/link.js";
import { button, select } from "../controls/widgets.js";
import { h } from "../draw/dom.js";

export function progress({ status, count, wanted, lengths, longer, pictured, trouble }, state, t) {
  // A click shows at once, before the server has heard of it.
  const shown = status === "going" && state.stopped_at && state.stopped_at <= count ? "stopped" : status;
  const actions = {
    going: ["writing_stop", { stopped_at: Math.max(1, count) }],
    stopped: ["writing_go_on", { stopped_at: null }],
    cut: ["writing_go_on", { max_new_tokens: longer, stopped_at: null }],
  };
  const [label, changes] = actions[shown] ?? [];
  const said = trouble || t(`writing_${shown}`, { count });
  return h(
    "div.progress-of-writing",
    { "data-status": shown },
    h("span.muted", { class: trouble && "warn" }, said, pictured > 0 && t("writing_pictured", { pictured })),
    !state.offline && [
      h("span", label && button(t(label), () => go(changes))),
      h(
        "label.setter.muted",
        { "data-control": "max_new_tokens", title: t("writing_limit_help") },
        t("writing_limit"),
        select(
          lengths.map((length) => [length, length]),
          wanted,
          (value) => go({ max_new_tokens: Number(value), stopped_at: null }),
        ),
      ),
    ],
  );
}

// While its `data-follows` is true, a box keeps its end in view, and afterwards it returns to the
// beginning. It does neither if the reader has scrolled back.
const followed = new WeakMap(); // how far each was last scrolled

addEventListener("lab-drawn", () => {
  for (const box of document.querySelectorAll("[data-follows]")) {
    const isOn = box.dataset.follows === "true";
    if (!isOn && !followed.has(box)) continue;
    const end = box.scrollHeight - box.clientHeight;
    if (box.scrollTop >= Math.min(followed.get(box) ?? 0, end) - 2) {
      box.scrollTop = isOn ? end : 0;
      followed.set(box, end);
    }
    if (!isOn) followed.delete(box);
  }
});
