// Bars for how likely the model finds something: each token of a sentence, or each of its labels.

import { tabulateTokens } from "../save/save_picture.js";
import { availableWidth } from "./available_width.js";
import { box, drawing, line, paragraph, plain, sideways, text, textWidth, upright } from "./draw.js";
import { flow, keyPiece, moved, stack } from "./flow.js";
import { clipped, word, wrapped } from "./large.js";
import { fixed, percent } from "./numbers.js";

/**
 * `series` are one or two of { name, values }, of which the last is in colour.
 * `marked(index)` picks tokens out, and `note(index)` may give a few words to stand under one.
 * `end` is shown in place of the token that ends a sentence.
 */
export function chanceBars({ label, tokens: given, series, glossed, marked, end, note = () => "" }) {
  const tokens = given.map((token) => (token.text === "</s>" ? { ...token, text: end } : token));
  const { width, narrow } = availableWidth();
  const least = narrow ? 66 : Math.max(72, Math.min(150, width / tokens.length - 6));
  const { places } = wrapped(tokens, 1, 0, width - 2, { least, glossed, largest: narrow ? 17 : 20 });
  const lines = [...new Set(places.map(({ y }) => y))];
  const tall = lines.length > 1 ? 44 : 130;
  const [above, below] = ["pinyin", "gloss"].map((help) =>
    glossed && tokens.some((one) => one[help]) ? 15 : 0,
  );
  const noted = tokens.some((_, index) => note(index)) ? 18 : 0;
  const pitch = 22 + tall + above + places[0].tall + below + noted + 12;
  const title = paragraph(0, 9, label, width - 20, "bold");
  const top = 15 * title.length + (series.length > 1 ? 26 : 8);
  const look = (index, at) => (index < series.length - 1 ? "before" : marked(at) ? "after" : "positive");
  const column = (token, at) => {
    const { x, tall: size } = places[at];
    const base = top + lines.indexOf(places[at].y) * pitch + 22 + tall;
    const y = base + 5 + above + size / 2;
    const bar = ({ values }, index) => {
      const [middle, value] = [x + 34 * (index - (series.length - 1) / 2), values.at(at)];
      const style = index < series.length - 1 ? "small muted" : series.length > 1 ? "bold" : "large bold";
      return upright(middle, base, 28, tall, value, look(index, at), percent(value), style);
    };
    return [
      line(x - 32, base, x + 32, base, "rule"),
      series.map(bar),
      word(token, { ...places[at], y }, { chosen: marked(at), style: "second" }),
      note(at) &&
        text(x, y + size / 2 + below + 11, plain(clipped(note(at), least + 4, 12)), "middle small warn"),
    ];
  };
  const key = ({ name }, index) => {
    const [x, room] = [index * Math.min(width / 2, 220), index ? width / 2 : Math.min(width / 2, 220)];
    return [
      box(x, top - 18, 12, 12, index ? "positive" : "before", { rx: 2 }),
      text(x + 18, top - 12, plain(clipped(name, room - 24, 13))),
    ];
  };
  tabulateTokens(label, given, Object.fromEntries(series.map(({ name, values }) => [name, values])));
  return drawing(
    { width, fits: width, height: top + lines.length * pitch - 6, label },
    title,
    series.length > 1 && series.map(key),
    tokens.map(column),
  );
}

/** As `percent`, but a label that is nearly certain is not called certain. */
export const chance = (value) =>
  value > 0.999 ? ">99.9%" : value > 0.99 ? `${fixed(100 * value, 1)}%` : percent(value);

/**
 * A piece for flow.js: each row's `name` over a bar for each of its `values`, and perhaps a `note`.
 * Two values are the `sides` before and after. Scores may be of any size and sign.
 */
export function labelBars(rows, width, { sides = [], areScores = false } = {}) {
  const all = rows.flatMap(({ values }) => values).filter(Number.isFinite);
  const [low, high] = areScores ? [Math.min(0, ...all), Math.max(0, ...all)] : [0, 1];
  const [room, tall] = [width - 60, sides.length ? 11 : 16];
  const x = (value) => (room * (value - low)) / (high - low || 1);
  const pitch = 20 + (tall + 3) * Math.max(1, sides.length);
  const bar = (value, index, { length }) => {
    const [y, style] = [17 + (tall + 3) * index, length > 1 ? ["before", "after"][index] : "positive"];
    const from = x(Math.min(0, value) || 0);
    return [
      box(0, y, room, tall, "ground", { rx: 2 }),
      sideways(from, y, room, tall, Math.abs(x(value) - x(0)) / room, style),
      text(
        width - 2,
        y + tall / 2,
        (areScores ? fixed : chance)(value),
        `end number ${index < length - 1 ? "muted" : "bold"}`,
      ),
    ];
  };
  const row = ({ name, tip = name, values, note = "" }, at) =>
    moved(
      0,
      at * pitch,
      text(0, 7, plain(clipped(name, room - textWidth(note) - 8, 13)), "", { "data-tip": tip }),
      note && text(room, 7, note, "end small muted number"),
      values.map(bar),
    );
  const keys = sides.map((name, index) => keyPiece(["before", "after"][index], name, width));
  return stack(
    [keys.length > 0 && flow(keys, width), { marks: rows.map(row), width, height: rows.length * pitch }],
    6,
  );
}
