// One line under the sentence: what is switched off, and what the learner should know.

import { go } from "../address/link.js";
import { button, menu, prose, restore } from "../controls/widgets.js";
import { h } from "../draw/dom.js";
import { listInFiles } from "../save/save_picture.js";

const SHOWN = 2; // further switches and notes go into a menu, so that the frame keeps its height

/** Open the menu or dialog that holds a text box, and put the cursor there. */
function openBox(name) {
  const opener = document.querySelector(`[aria-controls="lab-${name}"], [data-opens="${name}"]`);
  opener.scrollIntoView({ block: "center" });
  opener.click();
  document.querySelector(`[data-box="${name}"]`)?.focus();
}

/** In an exported file nothing can be changed, and nothing is folded away. */
const listInFull = (off, lines, t) =>
  h(
    "div.notes.in-full",
    off.length > 0 &&
      h(
        "div.controls.tight",
        h("strong.warn", t("switched_off")),
        off.map(([, words]) => h("span.off", prose(words))),
      ),
    [...new Set(lines)].map((line) => h("p.note.warn", line)),
  );

export default function notes({ off, notes: all, altered }, state, t) {
  const switches = off.length > 0 && `${t("switched_off")} ${off.map(([, words]) => words).join("; ")}`;
  listInFiles([switches, ...altered].filter(Boolean));
  if (state.offline) return listInFull(off, [...all.map(({ text }) => text), ...altered], t);
  const chips = off.map(([code, words]) =>
    button([prose(words), " ×"], () => restore(state, code), {
      class: "off",
      "aria-label": `${t("restore")}: ${words}`,
    }),
  );
  const lines = all.map(({ text, action, changes, opens, page }) =>
    h(
      "span.note",
      h("span", { title: text }, text),
      action &&
        button(action, () => (opens ? setTimeout(openBox, 0, opens) : go(changes, { page })), {
          class: "text",
        }),
    ),
  );
  const more = [...chips.slice(SHOWN), ...lines.slice(1)];
  return h(
    "div.notes",
    { role: "status" },
    off.length > 0 && [
      h("strong.warn", t("switched_off")),
      chips.slice(0, SHOWN),
      button(t("reset"), () => go({ off: "" }), { class: "text" }),
    ],
    lines[0],
    more.length > 0 && menu("lab-notes", t("more", { count: more.length }), more),
  );
}
