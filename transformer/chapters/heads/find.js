// Find the head: pick two tokens, and see every head ranked by the weight between them.

import { query as address, go } from "../../web/address/link.js";
import { MOST_BUTTONS, tokenButtons } from "../../web/controls/token_buttons.js";
import { button, choice, isOff, offSwitch } from "../../web/controls/widgets.js";
import { availableWidth } from "../../web/draw/available_width.js";
import { h } from "../../web/draw/dom.js";
import { drawing, paragraph, plain, text } from "../../web/draw/draw.js";
import { headline } from "../../web/draw/large.js";
import { leaveChoice, sorted, took } from "../../web/draw/left_out.js";
import { isMasked } from "../../web/draw/matrix.js";
import { clamp, fixed, range } from "../../web/draw/numbers.js";
import { deepest, shadedText } from "../../web/draw/shaded_text.js";
import { spelled } from "../../web/draw/tokens.js";
import { tabulate, tabulateTokens } from "../../web/save/save_picture.js";
import { pinButton } from "./head.js";
import { counterpart, mayLook, ranked, rowOf, tellingPair, tokensOf } from "./ranking.js";

const TOP_HEAD = { layer: null, head: null }; // with no head in the address, the first is shown

export default function find(data, state, t) {
  const { grid, pinned, gaps } = data;
  const { queries, keys } = tokensOf(grid);
  const level = state.leave || (gaps ? "punctuation" : "none");
  const [query, key] = pairOf(data, state, queries, keys);
  const pick = (changes) => go({ query: query + 1, key: key + 1, ...TOP_HEAD, ...changes });

  const sentences = [{ grid, query, key }];
  if (pinned) {
    const its = tokensOf(pinned);
    const there = {
      query: pinned.query ?? counterpart(queries, query, its.queries),
      key: counterpart(keys, key, its.keys),
    };
    sentences.unshift({ grid: pinned, ...there });
  }
  const byChange = Boolean(pinned) && state.rank === "change";
  const heads = ranked(sentences, byChange);
  const named = state.offline || address().has("layer");
  const shown =
    (named && heads.find((one) => one.layer === state.layer && one.head === state.head)) || heads[0];
  const code = ({ layer, head }) => `head.${grid.kind}.${layer}.${head}`;

  const values = {
    ...heads[0],
    query: spelled(queries[query]),
    key: spelled(keys[key]),
    before: fixed(heads[0].weights[0]),
    now: fixed(heads[0].weights.at(-1)),
  };
  const isLater = grid.kind === "decoder" && key > query;
  const masked = isLater && !mayLook(grid, query, key) && heads.every(({ weights }) => weights.at(-1) === 0);
  const faint = byChange ? values.before === values.now : Number(values.now) === 0;
  const finding = `finds_${faint ? "no_" : ""}${byChange ? "change" : "weight"}`;
  const waits = state.pin === state.text && !pinned;
  const orders = ["change", "weight"].map((order) => [order, t(`rank_${order}`)]);
  const parts = [
    headline(
      t(masked ? "finds_masked" : finding, values),
      t(waits ? "try_editing" : keys.length > MOST_BUTTONS ? "try_shaded" : "try_picking"),
    ),
    h(
      "div.stacked",
      tokenButtons(t(grid.kind === "cross" ? "from_writing" : "from"), queries, {
        chosen: query,
        colour: "q",
        offered: (index) => !gaps || gaps.includes(index),
        choose: (index) => pick({ query: index + 1 }),
      }),
      keys.length <= MOST_BUTTONS &&
        tokenButtons(t("to"), keys, {
          chosen: key,
          colour: "k",
          choose: (index) => pick({ key: index + 1 }),
        }),
    ),
    h(
      "div.found",
      h(
        "div.stacked",
        h(
          "div.controls.tight",
          h("h2", t("head_reads", { ...shown, query: values.query })),
          offSwitch(state, code(shown), t("switch_off")),
          !gaps && button(t("in_grid"), () => pick({ view: "grid", layer: shown.layer, head: shown.head })),
        ),
        rows(sentences, shown, heads, level, pick, t),
        h(
          "div.controls.setter",
          leaveChoice(keys, grid.parking, level, t),
          pinButton(state, t, { query: query + 1, key: key + 1, ...TOP_HEAD }),
        ),
      ),
      h(
        "div.stacked",
        pinned
          ? choice({ name: "rank", label: t("rank"), options: orders, clears: ["layer", "head"] }, state)
          : h("h2", t("ranking", values)),
        list(
          heads,
          shown,
          (one) => isOff(state, code(one)),
          (one) => pick({ layer: one.layer, head: one.head }),
          t,
        ),
      ),
    ),
  ];
  return gaps ? h("section.card", h("h2", t("find_title")), parts) : parts;
}

/** The positions chosen, from 0. One that is not chosen yet is the one that makes a telling pair. */
function pairOf(data, state, queries, keys) {
  const askers = data.grid.query === undefined ? (data.gaps ?? range(queries.length)) : [data.grid.query];
  const [query, key] = [Math.min(state.query, queries.length) - 1, Math.min(state.key, keys.length) - 1];
  const allowed = [askers.includes(query) ? [query] : askers, key < 0 ? range(keys.length) : [key]];
  if (data.pair?.asked !== `${query} ${key}`)
    data.pair = { asked: `${query} ${key}`, found: tellingPair(data.grid, ...allowed) };
  return data.pair.found;
}

/** The shown head's row in each sentence, as shaded text. */
function rows(sentences, { layer, head }, heads, level, pick, t) {
  const { width: whole, narrow } = availableWidth();
  const width = narrow ? Math.min(whole, innerWidth - 64) : whole * 0.62;
  const lines = sentences.map(({ grid, query, key }, index) => {
    const [{ keys }, { kept, gone }] = [tokensOf(grid), sorted(grid.parking, level)];
    const all = grid.weights.at(layer - 1).at(head - 1);
    const [weights, isNow] = [all.at(rowOf(grid, query)), index === sentences.length - 1];
    const isHidden = (at) => isMasked(all, grid.mask.at(layer - 1), rowOf(grid, query), at);
    const entries = kept.map((at) => ({
      token: keys[at],
      weight: weights.at(at),
      masked: isHidden(at),
      role: at === key ? "k" : at === query && grid.kind !== "cross" ? "q" : "",
      moves: isNow && at === key,
      choose: isNow && (() => pick({ key: at + 1, layer, head })),
    }));
    const name = sentences.length > 1 ? t(isNow ? "current" : "pinned") : "";
    const listed = weights.list.map((weight, at) => (isHidden(at) ? null : weight));
    tabulateTokens(name || t("weights"), keys, { [t("weights")]: listed });
    return { entries, name, note: took(keys, gone, [weights], t) };
  });
  const unlessHidden = (weight, index) => {
    const { grid, query, key } = sentences[index];
    return weight === 0 && !mayLook(grid, query, key) ? null : weight;
  };
  tabulate(t("every_head"), () => ({
    columns: ["", t("layer"), t("head"), ...lines.map(({ name }) => name || t("weights"))],
    rows: heads.map((one, rank) => [rank + 1, one.layer, one.head, ...one.weights.map(unlessHidden)]),
  }));
  const limit = deepest(lines.flatMap(({ entries }) => entries.map(({ weight }) => weight)));
  let y = 0;
  const marks = lines.map(({ entries, name, note }) => {
    const said = [name, note].filter(Boolean).join("  ");
    const above = said ? paragraph(2, y + 9, said, width * 0.9, "muted") : [];
    const { marks: words, bottom } = shadedText(entries, y + 4 + 16 * above.length, width, limit);
    y = bottom + 4;
    return [above, words];
  });
  return drawing(
    {
      width,
      fits: width,
      height: y + 14,
      label: t("shaded"),
      spot: "shaded",
      site: { kind: sentences[0].grid.kind, layer, head },
    },
    marks,
    text(2, y + 5, plain(t("darkest", { limit: fixed(limit) })), "muted small"),
  );
}

function list(heads, shown, isSilent, choose, t) {
  const bar = (weight, index, all) =>
    h("span.share", {
      class: index < all.length - 1 ? "earlier" : "",
      style: `width:${100 * clamp(weight || 0, 0, 1)}%`,
    });
  const row = (one, rank) =>
    h(
      "tr",
      { class: one === shown ? "chosen" : "", onclick: () => choose(one) },
      h("td.number.muted", String(rank + 1)),
      h(
        "td",
        button(t("head_name", one), null, { class: "text" }),
        isSilent(one) && h("span.warn", t("off")),
      ),
      h("td.shares", one.weights.map(bar)),
      h("td.number", one.weights.map((weight) => fixed(weight)).join(" → ")),
    );
  return h(
    "div.sheet.ranking",
    { tabindex: 0, role: "group", "aria-label": t("every_head"), "data-spot": "ranking" },
    h("table.choosable", h("tbody", heads.map(row))),
  );
}
