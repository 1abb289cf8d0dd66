// A text after each merge that is learned from it, beside the count that chose that merge.

import { player } from "../../web/controls/player.js";
import { amounts } from "../../web/draw/amounts.js";
import { isolated } from "../../web/draw/direction.js";
import { h } from "../../web/draw/dom.js";
import { clipped, headline } from "../../web/draw/large.js";
import { whole } from "../../web/draw/units.js";
import { apartFromTheRun, tabulate } from "../../web/save/save_picture.js";

/** A word's pieces after `step` merges. One is `fresh` if that merge made it. */
function piecesOf(word, joins, step) {
  const pieces = [];
  for (const [index, text] of [...word].entries()) {
    const join = joins[index - 1];
    const last = join && join <= step ? pieces.pop() : null;
    pieces.push({
      text: (last?.text ?? "") + text,
      fresh: last?.fresh || join === step,
      merged: Boolean(last),
    });
  }
  return pieces;
}

export default function learning({ words, joins, order, rounds, characters, alphabet, most }, state, t) {
  apartFromTheRun();
  const step = Math.min(state.step || 1, rounds.length);
  const chip = ({ text, fresh, merged }) =>
    h("span.piece", { class: fresh ? "fresh" : merged ? "merged" : "" }, text);
  const drawn = words.map((word, index) =>
    h("span.pieces", { dir: "auto" }, piecesOf(word, joins[index], step).map(chip)),
  );
  const corpus = h(
    "div.cut-text",
    { tabindex: 0, role: "group", "aria-label": t("text") },
    order.map((index) => drawn[index]),
  );
  if (!rounds.length) return [headline(t("nothing")), corpus];

  const { pairs, tokens } = rounds[step - 1];
  const name = ([left, right]) => [left, right].map((piece) => isolated(clipped(piece, 120, 15))).join(" + ");
  const [[left, right, count]] = pairs;
  const values = { step, pair: name(pairs[0]), both: isolated(clipped(left + right, 240, 15)), count };
  const advice = step < rounds.length ? "try" : step === most ? "stops" : "ends";
  tabulate(t("learned"), () => ({
    columns: t("columns"),
    rows: rounds.map((round, index) => [
      index + 1,
      round.pairs[0].slice(0, 2).join(" + "),
      round.pairs[0][2],
      round.tokens,
    ]),
  }));
  const rows = pairs.map((pair, index) => ({
    name: name(pair),
    amount: pair[2],
    shown: `${pair[2]}×`,
    marked: !index,
  }));
  const trade = { characters: whole(characters), tokens: whole(tokens), alphabet, size: alphabet + step };
  return h(
    "div.stacked",
    headline(t("says", values), t(advice, { most })),
    player("step", step, rounds.length, 900, t),
    h(
      "div.two-columns",
      h("div.stacked.from-top", corpus, h("p.big", t("trade", trade))),
      amounts(t("pairs"), t("columns")[2], rows, 36),
    ),
  );
}
