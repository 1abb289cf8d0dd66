// What each head does, as a table: sort by a column, choose by a row.

import { go, preview } from "../../web/address/link.js";
import { button, isOff } from "../../web/controls/widgets.js";
import { h } from "../../web/draw/dom.js";
import { fixed } from "../../web/draw/numbers.js";

let chosenOrder = null;

export default function table(data, state, t) {
  const { columns, rows, roles, sought } = data;
  const named = Object.keys(sought).length > 0;
  const order = chosenOrder ?? { column: sought.induction ? "induction" : "damage", sign: -1 };
  const by = Math.max(0, columns.indexOf(order.column));
  const sort = (column) => {
    chosenOrder = { column, sign: column === order.column ? -order.sign : -1 };
    preview({});
  };
  const header = columns.map((column, index) => {
    const [name, about] = t(`column_${column}`);
    const sorted = index === by && (order.sign < 0 ? "descending" : "ascending");
    const title = [name, sorted && (order.sign < 0 ? " ↓" : " ↑")];
    return h(
      "th",
      { "aria-sort": sorted || null },
      button(title, () => sort(column), { class: "text" }),
      h("div.muted", about),
    );
  });
  const body = rows
    .map((row, index) => Object.assign([...row], { role: roles[index] }))
    .toSorted((a, b) => Number.isNaN(a[by]) - Number.isNaN(b[by]) || order.sign * (a[by] - b[by]))
    .map((row) => [row.role, ...row])
    .map(([role, layer, head, ...measures]) =>
      h(
        "tr",
        {
          class: layer === state.layer && head === state.head ? "chosen" : "",
          onclick: () => go({ layer, head }),
        },
        h("td", String(layer)),
        h("td", button(String(head), null, { class: "text", "aria-label": t("head_name", { layer, head }) })),
        measures.map((value) => h("td.number", fixed(value, 3))),
        named && h("td", role && t(`role_${role}`)[0]),
      ),
    );
  const head = h("tr", header, named && h("th", t("role")));
  return h(
    "div.stacked",
    Object.keys(sought).map((role) => finding(data, role, state, t)),
    h("div.sheet", { tabindex: 0 }, h("table.choosable", h("thead", head), h("tbody", body))),
  );
}

/** How many heads have a role, and buttons that show what the model does without them. */
function finding({ kind, rows, roles, sought, copy }, role, state, t) {
  const codes = rows
    .filter((_, i) => roles[i] === role)
    .map(([layer, head]) => `head.${kind}.${layer}.${head}`);
  const [, found, about] = t(`role_${role}`, { count: codes.length, all: rows.length, least: sought[role] });
  const others = state.off.split(",").filter((code) => code && !codes.includes(code));
  const allOff = codes.every((code) => isOff(state, code));
  const set = (changes) => () => {
    go(changes);
    showComparison();
  };
  return h(
    "div.controls.tight",
    { "data-role": role },
    h("p", h("strong", found), " ", about),
    codes.length > 0 && [
      button(
        t(allOff ? "role_on" : "role_off"),
        set({ off: [...others, ...(allOff ? [] : codes)].join(",") }),
        {
          class: "setter",
        },
      ),
      role === "induction" &&
        button(t("break_copying"), set({ text: copy, off: codes.join(",") }), { class: "setter primary" }),
    ],
  );
}

const showComparison = () =>
  document.querySelector('[data-spot="compare"]')?.scrollIntoView({ block: "start" });
