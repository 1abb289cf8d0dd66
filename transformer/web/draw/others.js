// Of a long text a picture shows a few tokens. All the other keys stand as one more entry after them.
// `others` is as page/pictures/attention_parts.py gives it, and is null where every key is shown.

import { h } from "./dom.js";
import { argmax, percent, range, sum, Tensor } from "./numbers.js";
import { attentionAxes, before, countOf, isPart } from "./tokens.js";

const othersOf = (tokens) => countOf(tokens) - tokens.length;

/** `tokens`, and one more that stands for the rest of their text. */
export function withOthers(tokens, t) {
  if (!isPart(tokens)) return tokens;
  const text = t("others_entry", { count: othersOf(tokens) });
  return [...tokens, { text, gloss: "", pinyin: "", isOthers: true }];
}

/** As `attentionAxes`, with that entry among the keys. */
export function axesOf({ tokens, kind }, t, options) {
  const side = kind === "decoder" ? "target" : "source";
  const { keys } = attentionAxes({ ...tokens, [side]: withOthers(tokens[side], t) }, kind, options);
  return { queries: attentionAxes(tokens, kind, options).queries, keys };
}

function withColumn(matrix, column) {
  const [rows, columns] = matrix.shape;
  const values = range(rows).flatMap((row) => [...matrix.at(row).list, column[row]]);
  return new Tensor([rows, columns + 1], Float32Array.from(values));
}

/** A head's `weights`, `mask` and `scaled` scores, with a column for the others. */
export function widened(head) {
  const { others, weights, mask, scaled } = head;
  if (!others) return head;
  const open = others.scaled.list.map((score) => Number(score !== -Infinity));
  return {
    ...head,
    weights: withColumn(weights, others.weights.list),
    mask: withColumn(mask, open),
    scaled: scaled && withColumn(scaled, others.scaled.list),
  };
}

/**
 * The key that a query weighs most, in the whole text: its `token`, its `weight`, its `index` among
 * `keys`, and a sentence that says `where` it is if it is not among them.
 */
export function strongest({ weights, others }, row, keys, t) {
  if (!others) {
    const index = argmax(weights.at(row).list);
    return { token: keys[index], weight: weights.get(row, index), index, where: "" };
  }
  const [token, weight] = others.strongest[row];
  const index = token.place - before(keys) - 1;
  const isShown = index >= 0 && index < keys.length && !keys[index].isOthers;
  return { token, weight, index: isShown ? index : -1, where: isShown ? "" : t("not_shown", token) };
}

/** "Tokens 241–256 of 512", or "" for a whole text. */
export const partName = (tokens, t) =>
  isPart(tokens)
    ? t("tokens_shown", {
        first: before(tokens) + 1,
        last: before(tokens) + tokens.length,
        count: countOf(tokens),
      })
    : "";

/** For a picture with no room for that entry: what the others took of these rows of weights. */
export function othersTook(tensors, keys, t, title = "") {
  if (!isPart(keys)) return null;
  const weights = tensors.flatMap(({ list }) => list);
  const share = Math.max(0, 1 - (sum(weights) * keys.length) / weights.length);
  return h(
    "p.muted",
    title && `${title} · `,
    t("others_took", { count: othersOf(keys), share: percent(share) }),
  );
}

/** What the entry is, for a picture that gives it a score. */
export const aboutOthers = (keys, t) =>
  isPart(keys) && h("p.muted", t("others_about", { count: othersOf(keys) }));
