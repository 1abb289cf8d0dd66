// Every head, ranked by the weight from one token to another. All of it is done in the browser.

import { argmax, range } from "../../web/draw/numbers.js";

/** The tokens along both axes. In cross-attention, a query is named by the token that it writes. */
export const tokensOf = ({ tokens: { source, target, predicted }, kind }) => ({
  queries: { encoder: source, decoder: target, cross: predicted.length ? predicted : target }[kind],
  keys: kind === "decoder" ? target : source,
});

/** Of a long text a page is sent one row of each head, that of `grid.query`. */
export const rowOf = (grid, query) => (grid.query === undefined ? query : 0);

export const mayLook = (grid, query, key) => grid.mask.at(0).get(rowOf(grid, query), key);

/** Some models have fewer heads in some layers. Both numbers count from 0. */
export const hasHead = ({ counts }, layer, head) => !counts || head < counts[layer];

/** The weight in each head, layer by layer. */
function weightsBetween(grid, query, key) {
  const [[layers, heads, rows, columns], row] = [grid.weights.shape, rowOf(grid, query)];
  return range(layers * heads).map((head) => grid.weights.values[(head * rows + row) * columns + key]);
}

const isWord = ({ text, pinyin }) => Boolean(pinyin) || /^\p{L}{4,}$/u.test(text);

/** For each key, the most weight that any head gives it from `query`. */
function strongestFrom(grid, query) {
  const { shape, values } = grid.weights;
  const [rows, columns] = shape.slice(-2);
  const most = new Float32Array(columns);
  for (let at = rowOf(grid, query) * columns; at < values.length; at += rows * columns) {
    for (let key = 0; key < columns; key++) most[key] = Math.max(most[key], values[at + key]);
  }
  return most;
}

/** Of the pairs allowed, a strongly linked one: by preference two words, and not neighbours. */
export function tellingPair(grid, rows, columns) {
  const { queries, keys } = tokensOf(grid);
  const asKeys = keys.map((token, key) => isWord(token) + (grid.parking[key] === ""));
  const bestFor = (query) => {
    const [strongest, asQuery] = [strongestFrom(grid, query), isWord(queries[query])];
    const merits = columns.map((key) => {
      const apart = grid.kind === "cross" ? 2 : Math.min(2, Math.abs(query - key));
      return mayLook(grid, query, key) ? (strongest[key] || 0) + apart + asQuery + asKeys[key] : -1;
    });
    const best = argmax(merits);
    return { pair: [query, columns[best]], merit: merits[best] };
  };
  const found = rows.map(bestFor);
  return found[argmax(found.map(({ merit }) => merit))].pair;
}

/** Where a token is in another sentence: the nearest with its text, or else the same position. */
export function counterpart(tokens, at, others) {
  const same = range(others.length).filter((index) => others[index].text === tokens[at].text);
  const [nearest] = same.toSorted((a, b) => Math.abs(a - at) - Math.abs(b - at));
  return nearest ?? Math.min(at, others.length - 1);
}

/** Each of `sentences` is { grid, query, key }, the pinned one first. The strongest head leads. */
export function ranked(sentences, byChange) {
  const columns = sentences.map(({ grid, query, key }) => weightsBetween(grid, query, key));
  const count = sentences[0].grid.weights.shape[1];
  const size = ({ weights }) => Math.abs(weights.at(-1) - (byChange ? weights[0] : 0)) || 0;
  return range(columns[0].length)
    .map((index) => ({
      layer: Math.floor(index / count) + 1,
      head: (index % count) + 1,
      weights: columns.map((column) => column[index]),
    }))
    .filter(({ layer, head }) => hasHead(sentences[0].grid, layer - 1, head - 1))
    .sort((a, b) => size(b) - size(a));
}
