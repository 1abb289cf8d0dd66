// Where one token of a long text looks, as the whole text in shades.

import { go } from "../../web/address/link.js";
import { availableWidth } from "../../web/draw/available_width.js";
import { h } from "../../web/draw/dom.js";
import { drawing, plain, text } from "../../web/draw/draw.js";
import { leaveChoice, sorted, took } from "../../web/draw/left_out.js";
import { isMasked } from "../../web/draw/matrix.js";
import { fixed } from "../../web/draw/numbers.js";
import { deepest, shadedText } from "../../web/draw/shaded_text.js";
import { spelled } from "../../web/draw/tokens.js";
import { tabulateTokens } from "../../web/save/save_picture.js";
import { tokensOf } from "./ranking.js";

/** In self-attention a click chooses the token that looks; across, the one that is looked at. */
export function reading(grid, { weights, mask }, [query, key], site, state, t) {
  const [{ queries, keys }, { width }] = [tokensOf(grid), availableWidth()];
  const [row, level] = [weights.at(query), state.leave || "none"];
  const { kept, gone } = sorted(grid.parking, level);
  const isAcross = grid.kind === "cross";
  const entries = kept.map((at) => ({
    token: keys[at],
    weight: row.at(at),
    masked: isMasked(weights, mask, query, at),
    role: at === query && !isAcross ? "q" : at === key ? "k" : "",
    moves: at === (isAcross ? key : query),
    choose: () => go(isAcross ? { query: query + 1, key: at + 1 } : { query: at + 1, key: null }),
  }));
  const listed = row.list.map((weight, at) => (isMasked(weights, mask, query, at) ? null : weight));
  tabulateTokens(t("weights"), keys, { [t("weights")]: listed });
  const limit = deepest(entries.map(({ weight }) => weight));
  const { marks, bottom } = shadedText(entries, 2, width, limit);
  const title = t("head_reads", { ...site, query: spelled(queries[query]) });
  return h(
    "section.stacked.reading",
    h("div.controls", h("h2", title), leaveChoice(keys, grid.parking, level, t)),
    h("p.muted", !isAcross && t("click_a_query"), " ", h("span.left-out", took(keys, gone, [row], t))),
    drawing(
      { width, fits: width, height: bottom + 18, label: title, spot: "shaded", site },
      marks,
      text(2, bottom + 9, plain(t("darkest", { limit: fixed(limit) })), "muted small"),
    ),
  );
}
