// Tokens as chips and as the labels of an axis.

import { isolated } from "./direction.js";
import { h } from "./dom.js";
import { box, plain, pressable, text, textWidth } from "./draw.js";
import { clamp, sum } from "./numbers.js";

/** A piece that continues a word is shown with a leading hyphen. */
export const spelled = (token) => isolated(token.continues ? `‑${token.text}` : token.text);

/** How many tokens of the text come before these. It is 0 unless they are a window on a long text. */
export const before = ([first]) => ((first?.token ?? first)?.place ?? 1) - 1;

/** How many tokens their whole text has. */
export const countOf = (tokens) => (tokens[0]?.token ?? tokens[0])?.among ?? tokens.length;

export const isPart = (tokens) => countOf(tokens) > tokens.length;

/** The address counts a token from 1, and from the start of the whole text. */
export const placeOf = (tokens, index) => before(tokens) + index + 1;

/** Which of `tokens` is at `place`, or nearest to it. With no place, the `opening` one, from 1. */
export const indexOf = (tokens, place, opening = 1) =>
  clamp(place ? place - before(tokens) : opening, 1, tokens.length) - 1;

const help = (token) => isolated([token.pinyin, token.gloss].filter(Boolean).join(" "));

export const described = (token) =>
  [spelled(token), token.unknown && "= <unk>", help(token) && `(${help(token)})`].filter(Boolean).join(" ");

/**
 * The positions along one axis. `side` + position lights a token everywhere; `role` + position
 * lights it only as a query, say. With `next`, a row also names the token it predicts.
 */
export function axis(tokens, side, { role = side, next, glossed } = {}) {
  return tokens.map((token, index) => {
    const after = next?.[index];
    const gloss = glossed ? help(after ?? token) : "";
    const label = after ? `${spelled(token)} → ${spelled(after)}` : spelled(token);
    return {
      token,
      after,
      gloss,
      label,
      name: `${side}${index}`,
      role: `${role}${index}`,
      lit: `${side}${index} ${role}${index}`,
      tip: after ? `${described(token)} → ${described(after)}` : described(token),
      width: textWidth(label) + (gloss ? textWidth(gloss, 11) + 5 : 0),
    };
  });
}

/** The queries and the keys of one use of attention. */
export function attentionAxes(tokens, kind, { glossed, prefix = "" } = {}) {
  const { source, target, predicted } = tokens;
  const [asQuery, asKey] = ["q", "k"].map((role) => ({ role: `${prefix}${kind}-${role}`, glossed }));
  return {
    queries:
      kind === "encoder" ? axis(source, "s", asQuery) : axis(target, "t", { ...asQuery, next: predicted }),
    keys: kind === "decoder" ? axis(target, "t", asKey) : axis(source, "s", asKey),
  };
}

export const widest = (entries) => Math.max(...entries.map((entry) => entry.width));

export function label(x, y, entry, style, more = {}) {
  const { token, after, gloss } = entry;
  const marks = { "data-lit": entry.lit, "data-points": entry.name, "data-tip": entry.tip };
  const words = [
    h("tspan", { class: token.unknown ? "unknown" : after ? "muted" : "" }, spelled(token)),
    after && h("tspan", h("tspan.muted", " → "), spelled(after)),
    gloss && h("tspan.gloss", { dx: 5 }, gloss),
  ];
  return text(x, y, words, `token ${style}`, { ...marks, ...more });
}

/** Places for chips along a line: spread over `width`, or beyond it if they must. */
export function spread(tokens, left, width, { glossed, least = 30, most = 96 } = {}) {
  const sizes = tokens.map((token) => Math.max(least, textWidth(spelled(token), 15) + 14));
  const needs = tokens.map((token, index) => {
    const notes = glossed ? [token.gloss, token.pinyin].map((s) => textWidth(s ?? "", 11)) : [];
    return Math.max(sizes[index], ...notes) + 5;
  });
  const spare = Math.max(0, Math.min((width - sum(needs)) / tokens.length, most - least));
  let x = left + Math.max(0, (width - sum(needs) - spare * tokens.length) / 2);
  const places = needs.map((need, index) => {
    x += need + spare;
    return { x: x - (need + spare) / 2, width: sizes[index] };
  });
  return { places, right: x };
}

/**
 * As `spread`, but in as many lines as `width` needs. Each place says which `line` it is on, and
 * `rows` are lists of tokens that share their columns.
 */
export function spreadLines(rows, left, width, options) {
  const tokens = widestOf(rows);
  const fits = (from, to) => spread(tokens.slice(from, to), 0, 0, options).right <= width;
  if (fits(0, tokens.length)) {
    const { places } = spread(tokens, left, width, options);
    return { places: places.map((place) => ({ ...place, line: 0 })), lines: 1 };
  }
  const starts = [0];
  for (let at = 1; at < tokens.length; at++) if (!fits(starts.at(-1), at + 1)) starts.push(at);
  const placesOn = (from, line) =>
    spread(tokens.slice(from, starts[line + 1]), left, 0, options).places.map((place) => ({
      ...place,
      line,
    }));
  return { places: starts.flatMap(placesOn), lines: starts.length };
}

/** As `spread`, for several rows of tokens that share their columns. */
export const spreadRows = (rows, ...where) => spread(widestOf(rows), ...where);

function widestOf(rows) {
  const wider = (a, b) => (textWidth(spelled(b)) > textWidth(spelled(a)) ? b : a);
  return rows[0].map((_, index) => rows.map((row) => row[index]).reduce(wider));
}

/** A token in a box centred on `place.x` and `y`, with its pinyin above and its gloss below. */
export function chip(token, { x, width }, y, { name, glossed, chosen, choose, style = "" }) {
  const marks = { "data-lit": name, "data-points": name, "data-tip": described(token) };
  return h(
    "g.chip",
    {
      ...marks,
      ...(choose && pressable(choose, described(token), Boolean(chosen))),
      class: `${style} ${chosen ? "chosen" : ""}`,
    },
    box(x - width / 2, y - 14, width, 28, "", { rx: 7 }),
    text(x, y, plain(spelled(token)), `middle large ${token.unknown ? "unknown" : ""}`),
    glossed && token.pinyin && text(x, y - 23, plain(token.pinyin), "middle gloss"),
    glossed && token.gloss && text(x, y + 24, plain(isolated(token.gloss)), "middle gloss"),
  );
}
