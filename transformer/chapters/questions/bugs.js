// Find the bug: a reference with one line changed. The learner picks the line.

import { go, linkTo } from "../../web/address/link.js";
import { button } from "../../web/controls/widgets.js";
import { h } from "../../web/draw/dom.js";
import { holdPlace } from "./place.js";

export default function bugs(bug, state, t, read) {
  holdPlace(state);
  const { listing, number, count } = bug;
  const now = state.bug === read.bug ? state : read; // until the next listing has come
  const found = now.line === bug.line;
  const solved = found || now.reveal === 1;
  const row = (text, index) => {
    const line = index + 1;
    const mark = solved && line === bug.line ? "right" : line === now.line ? "wrong" : "";
    const content = [
      h("span.muted.number", { right: "✓", wrong: "✗" }[mark] ?? String(line)),
      h("code", text),
    ];
    const canBeWrong = line >= bug.body && text.trim();
    return canBeWrong ? button(content, () => solved || go({ line }), { class: mark }) : h("div", content);
  };
  const turn = (by) => go({ bug: ((number - 1 + by + count) % count) + 1, line: 0, reveal: 0 });
  const write = { view: "code", practice: bug.name, hint: 0, reveal: 0, line: 0 };
  return h(
    "section.card.coding",
    h("div.controls.apart", h("h2", bug.title), h("span.muted.number", `${number} / ${count}`)),
    h("p", bug.task),
    h("div.listing", { role: "group", "aria-label": t("listing") }, listing.map(row)),
    h(
      "div.stacked",
      { role: "status" },
      solved
        ? [
            h("p.conclusion", h("strong", t(found ? "found" : "it_is", bug)), " ", bug.because),
            h("p", t("mended"), " ", h("code", bug.mended)),
          ]
        : now.line > 0 && h("p.warn", t("not_there", now)),
    ),
    h(
      "div.controls.tight",
      button(t("previous"), () => turn(-1)),
      button(t("next"), () => turn(1), { class: solved ? "primary" : "" }),
      state.controls === 1 &&
        (solved ? h("a", linkTo(write), t("write_it")) : button(t("show_bug"), () => go({ reveal: 1 }))),
    ),
  );
}
