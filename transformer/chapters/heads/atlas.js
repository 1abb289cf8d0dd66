// The Heads page for a file or a notebook. It holds every weight, so no choice needs a server.

import { go } from "../../web/address/link.js";
import { choice, select } from "../../web/controls/widgets.js";
import { h } from "../../web/draw/dom.js";
import { remark } from "../../web/save/save_picture.js";
import find from "./find.js";
import sameHead from "./head.js";
import heads from "./heads.js";
import { tokensOf } from "./ranking.js";

/** For a batch: a menu of its texts, each by its first tokens. */
function textMenu(texts, row, t) {
  const words = (grid) => tokensOf(grid).keys.filter((_, key) => !key || grid.parking[key] !== "special");
  const opening = (grids) => words(Object.values(grids)[0]).slice(0, 8);
  const options = texts.map((grids, at) => [
    at,
    [`${at + 1}.`, ...opening(grids).map(({ text }) => text)].join(" "),
  ]);
  const choose = (chosen) => go({ row: Number(chosen), query: 0, key: 0 });
  return h("label.control", h("span.name", t("batch_row")), select(options, row, choose));
}

export default function atlas({ tabs, texts, pinned, notes }, state, t, read) {
  const row = state.row ?? 0;
  const kinds = Object.keys(texts[row]);
  const kind = kinds.includes(state.kind) ? state.kind : kinds[0];
  const [grid, other] = [texts[row][kind], pinned[kind]];
  const titles = tabs.map((view) => [view, t(`tab_${view}`)]);
  const options = kinds.map((one) => [one, t(`kind_${one}`)]);
  const view = tabs.includes(state.view) ? state.view : "grid";
  const controls = h(
    "div.controls.atlas",
    choice(
      { name: "view", label: t("tabs"), options: titles, tabs: true, clears: ["layer", "head"] },
      { view },
    ),
    kinds.length > 1 && choice({ name: "kind", label: t("kind"), options }, state),
    texts.length > 1 && textMenu(texts, row, t),
    notes.map((note) => h("span.muted", t(note))),
  );
  for (const note of notes) remark(t(note));
  if (view === "find") {
    grid.search ??= { grid, pinned: other ?? null, gaps: null };
    return [controls, find(grid.search, state, t)];
  }
  const first = (grid.counts?.findIndex(Boolean) ?? 0) + 1; // of the layers with heads
  const chosen = { ...state, layer: state.layer ?? first, head: state.head ?? 1 };
  return [controls, heads(grid, chosen, t), other && sameHead({ grids: [other, grid] }, chosen, t, read)];
}
