// One change from the paper's decoder to Llama's: where it is, its numbers, and what it saves.

import { go } from "../../web/address/link.js";
import { tokenButtons } from "../../web/controls/token_buttons.js";
import { button, prose } from "../../web/controls/widgets.js";
import { half } from "../../web/draw/amounts.js";
import { h } from "../../web/draw/dom.js";
import { drawing, text } from "../../web/draw/draw.js";
import { firstNumbers, headline } from "../../web/draw/large.js";
import { extent, fixed } from "../../web/draw/numbers.js";
import { placeOf } from "../../web/draw/tokens.js";
import { whole } from "../../web/draw/units.js";
import { tabulateVectors } from "../../web/save/save_picture.js";
import { blocks } from "./blocks.js";

export default function change(data, state, t, read) {
  const { changes, name } = data;
  const count = changes.indexOf(name) + 1;
  const picture = blocks(count ? changes.slice(0, count) : changes, name, count % changes.length === 0, t);
  if (!count) {
    const entry = (view, index) => {
      const [title, why] = t(`why_${view}`);
      const named = `${index + 1}. ${title}`;
      return h(
        "li",
        state.offline ? h("strong", named) : button(named, () => go({ view }), { class: "text" }),
        h("p", why),
      );
    };
    return [
      headline(t("says"), t("try")),
      h("div.two-columns", picture, h("ol.changes", changes.map(entry))),
    ];
  }
  const counts = Object.entries(data.values).map(([key, value]) => [
    key,
    Number.isInteger(value) ? whole(value) : fixed(value),
  ]);
  const [first, second, third, last] = data.figures.map((figure) => fixed(figure));
  const values = { ...Object.fromEntries(counts), first, second, third, last };
  return h(
    "div.stacked",
    headline(t(data.says, values)),
    h(
      "div.two-columns",
      picture,
      h(
        "div.stacked.from-top",
        numbers(data, values, { kind: "decoder", layer: read.layer }, t),
        h("p", h("strong", t("saves_label")), " ", prose(t("saves", values))),
      ),
    ),
    tokenButtons(t("token"), data.tokens, {
      chosen: data.at,
      choose: (at) => go({ token: placeOf(data.tokens, at) }),
    }),
  );
}

function numbers({ vectors, figures }, values, site, t) {
  const [width, names] = [half(), t("rows", values)];
  const cell = width < 400 ? 42 : 48;
  const left = width - 4 * cell - 66;
  tabulateVectors(
    t("numbers"),
    names.map((name, index) => [name, vectors[index]]),
  );
  return drawing(
    { width, fits: width, height: 26 + 38 * vectors.length, label: t("numbers"), site },
    text(left, 9, t("numbers"), "muted small"),
    text(width, 9, t("figure"), "end muted small"),
    vectors.map((vector, index) => {
      const y = 42 + 38 * index;
      return [
        text(0, y, names[index], width < 400 ? "tiny" : ""),
        firstNumbers(left, y, vector.list, { cell, limit: extent(...vectors) }),
        text(width, y, fixed(figures[index]), "end bold number"),
      ];
    }),
  );
}
