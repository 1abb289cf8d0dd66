// The router's probability for each expert and token, with the chosen experts marked.

import { go } from "../../web/address/link.js";
import { availableWidth } from "../../web/draw/available_width.js";
import { h } from "../../web/draw/dom.js";
import { box, drawing, plain, pressable, text, textWidth } from "../../web/draw/draw.js";
import { headline } from "../../web/draw/large.js";
import { clamp, fixed, percent, range } from "../../web/draw/numbers.js";
import { spelled } from "../../web/draw/tokens.js";
import { tabulate } from "../../web/save/save_picture.js";

const [LEFT, TALL] = [70, 27];

export default function routing({ tokens, router, chosen, shares, site }, state, t) {
  const { width } = availableWidth();
  const experts = range(router.shape[1]);
  const at = clamp(state.token || 1, 1, tokens.length) - 1;
  const least = Math.max(30, ...tokens.map((token) => textWidth(spelled(token), 15) + 8));
  const cell = clamp((width - LEFT) / tokens.length, least, Math.max(least, 56));
  const across = Math.max(1, Math.floor((width - LEFT) / cell + 1e-6));
  const band = 40 + experts.length * TALL;
  const column = (token, index) => {
    const [x, top] = [LEFT + (index % across) * cell, Math.floor(index / across) * band];
    const mark = (expert) => {
      const [p, y] = [router.get(index, expert), top + 30 + expert * TALL];
      const isChosen = chosen[index].includes(expert);
      const look = !Number.isFinite(p) ? "no-number" : isChosen ? "positive" : "ground";
      return [
        box(x + 1, y + 1, cell - 2, TALL - 2, look, { rx: 4, "data-tip": percent(p) }),
        text(
          x + cell / 2,
          y + TALL / 2,
          fixed(100 * p, 0),
          `middle small ${isChosen ? "inverse bold" : "muted"}`,
        ),
      ];
    };
    return h(
      "g",
      pressable(() => go({ token: index + 1 }), spelled(token), index === at),
      box(x, top + 2, cell, band - 10, index === at ? "cursor" : "touch", { rx: 5 }),
      text(x + cell / 2, top + 16, plain(spelled(token)), "middle large bold"),
      experts.map(mark),
    );
  };
  const bands = range(Math.ceil(tokens.length / across));
  const name = (expert) => t("expert", { number: expert + 1 });
  tabulate(t("picture"), () => ({
    columns: ["", ...experts.map(name)],
    rows: tokens.map((token, index) => [token.text, ...router.at(index).list]),
  }));
  const mix = chosen[at].map((expert, rank) => `${percent(shares.get(at, rank))} × ${name(expert)}`);
  const counts = { k: mix.length, all: experts.length };
  return h(
    "div.stacked",
    headline(t("says", { token: spelled(tokens[at]), mix: mix.join(" + "), ...counts }), t("try")),
    drawing(
      { width, fits: width, height: bands.length * band, label: t("picture"), site },
      bands.map((index) =>
        experts.map((expert) =>
          text(LEFT - 7, index * band + 30 + (expert + 0.5) * TALL, name(expert), "end small"),
        ),
      ),
      tokens.map(column),
    ),
    h("p.muted", t(mix.length > 1 ? "key" : "key_one", counts)),
  );
}
