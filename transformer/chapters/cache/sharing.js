// Which query heads read which head of keys and values: in three designs, and in the open model.

import { go } from "../../web/address/link.js";
import { choice } from "../../web/controls/widgets.js";
import { half } from "../../web/draw/amounts.js";
import { h } from "../../web/draw/dom.js";
import { box, drawing, line, pressable, text } from "../../web/draw/draw.js";
import { headline } from "../../web/draw/large.js";
import { matrix } from "../../web/draw/matrix.js";
import { range, typical } from "../../web/draw/numbers.js";
import { othersTook } from "../../web/draw/others.js";
import { axis } from "../../web/draw/tokens.js";
import { inBytes } from "../../web/draw/units.js";
import { tabulate } from "../../web/save/save_picture.js";

const PITCH = 104;

export default function sharing(data, state, t) {
  const { heads, divisors, own, wirings } = data;
  const [groups] = wirings[Math.min(1, wirings.length - 1)];
  const says = groups === heads ? "one_head" : groups === own ? "says_own" : "says";
  return h(
    "div.stacked",
    headline(t(says, { each: heads / groups }), t("try")),
    divisors.length > 1 &&
      choice(
        { name: "kv_heads", label: t("groups"), options: divisors.map((n) => [n, n]) },
        { kv_heads: groups },
      ),
    h("div.two-columns", designs(data, state.head, t), h("div.stacked.from-top", real(data, t))),
  );
}

function designs({ heads, own, wirings }, chosen, t) {
  const width = Math.max(half(), heads * 24);
  const pitch = width / heads;
  const name = (count) => t(count === heads ? "multi_head" : count === 1 ? "multi_query" : "grouped");
  const design = ([count, bytes], index) => {
    const [y, each] = [index * PITCH + 10, heads / count];
    const groupOf = (head) => Math.floor(head / each);
    const middle = (group) => (group + 0.5) * each * pitch;
    const query = (head) => {
      const [x, lit] = [(head + 0.5) * pitch, groupOf(head) === groupOf(chosen - 1)];
      const choose = pressable(
        () => go({ head: head + 1 }),
        t("head_number", { head: head + 1 }),
        head + 1 === chosen,
      );
      return [
        line(x, y + 36, middle(groupOf(head)), y + 58, lit ? "wire k strong" : "wire"),
        h(
          "g",
          choose,
          box(x - pitch / 2 + 2, y + 14, pitch - 4, 22, `head q ${head + 1 === chosen ? "lit-head" : ""}`, {
            rx: 5,
          }),
          text(x, y + 25, `${pitch > 34 ? "Q" : ""}${head + 1}`, "middle"),
        ),
      ];
    };
    const key = (group) => [
      box(
        middle(group) - pitch / 2 + 2,
        y + 58,
        pitch - 4,
        22,
        `head k ${group === groupOf(chosen - 1) ? "lit-head" : ""}`,
        { rx: 5 },
      ),
      text(middle(group), y + 69, "KV", pitch > 30 ? "middle" : "middle tiny"),
    ];
    return [
      text(0, y, count === own ? t("this_model", { name: name(count) }) : name(count), "bold"),
      text(width, y, t("per_token", { bytes: inBytes(bytes) }), "end"),
      range(heads).map(query),
      range(count).map(key),
    ];
  };
  tabulate(t("picture"), () => ({
    columns: ["", ...t("columns")],
    rows: wirings.map(([count, bytes]) => [name(count), heads, count, bytes]),
  }));
  return drawing(
    { width, fits: half(), height: wirings.length * PITCH - 8, label: t("picture") },
    wirings.map(design),
  );
}

function real({ site, tokens, k, sharers, weights, mask }, t) {
  const entries = axis(tokens, "t");
  const pitch = half() / sharers.length;
  const side = Math.min(120, pitch - 6);
  const shared = { rows: entries, labels: "" };
  const head = (number, index) => {
    const x = (index + 0.5) * pitch;
    return [
      text(x, 9, `Q${number}`, "middle bold q"),
      matrix({
        ...shared,
        x: x - side / 2,
        y: 20,
        data: weights.at(index),
        mask,
        cell: [side / tokens.length, side / tokens.length],
        columns: entries,
        table: t("head_number", { head: number }),
      }),
      line(x, side + 22, half() / 2, side + 48, "wire k strong"),
    ];
  };
  const cell = [200 / k.shape[1], 64 / tokens.length];
  return [
    h("p", t(sharers.length > 1 ? "real_shared" : "real_own", { ...site, sharers: sharers.join(", ") })),
    drawing(
      { width: half(), fits: half(), height: side + 138, label: t("real"), site },
      sharers.map(head),
      matrix({
        ...shared,
        x: half() / 2 - 100,
        y: side + 50,
        data: k,
        cell,
        limit: 3 * typical(k),
        colour: "k",
        title: "K",
      }),
    ),
    othersTook([weights], tokens, t),
  ];
}
