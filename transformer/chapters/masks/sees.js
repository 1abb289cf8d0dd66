// One sentence, written out once for each of its words, with what that word may not see covered.

import { go } from "../../web/address/link.js";
import { availableWidth } from "../../web/draw/available_width.js";
import { h } from "../../web/draw/dom.js";
import { box, drawing, plain, pressable, text, textWidth } from "../../web/draw/draw.js";
import { flow, stack, wordsPiece } from "../../web/draw/flow.js";
import { clipped, headline, word, wrapped } from "../../web/draw/large.js";
import { cells } from "../../web/draw/matrix.js";
import { clamp, range, sum } from "../../web/draw/numbers.js";
import { axis, before, countOf, described, indexOf, placeOf, spelled } from "../../web/draw/tokens.js";
import { tabulateMatrix } from "../../web/save/save_picture.js";

export default function sees(data, state, t) {
  const { tokens, answers, seen, kind } = data;
  const { width } = availableWidth();
  const row = indexOf(tokens, state.token, data.opening);
  const asked = {
    ...data,
    row,
    glossed: state.gloss === 1,
    choose: (index) => go({ token: placeOf(tokens, index) }),
  };
  const key = (style, words) => ({
    marks: [h("g.chip", { class: style }, box(0, 0, 22, 16, "", { rx: 4 })), text(28, 8, words)],
    width: textWidth(words) + 34,
    height: 16,
  });
  const keys = [key("chosen", t("key_own")), key("written", t("key_seen"))];
  if (seen.values.includes(0)) keys.push(key("covered", t("key_hidden")));
  const peeks = answers.length > 1 && seen.get(0, 1);
  if (peeks) keys.push(key("forced", t("key_answer")));
  const notes = [
    tokens[0].text === "<s>" && t("marks"),
    data.is_copy && t("own_words"),
    before(tokens) > 0 && t("sees_earlier", { count: before(tokens) }),
  ].filter(Boolean);
  const { marks, height } = stack(
    [
      inWords(asked, width, t) ?? inSquares(asked, width, t),
      flow(keys, width, { lineGap: 6 }),
      notes.length > 0 && wordsPiece(notes.join(" "), width),
    ],
    9,
  );
  tabulateMatrix(t("picture"), seen, axis(tokens, "t"), axis(tokens, "t"));
  const values = { word: spelled(tokens[row]), next: answers[row] && spelled(answers[row]) };
  return [
    headline(t(finding(asked), values), t(answers.length && !peeks ? "try_mask" : "try_row")),
    drawing({ width, fits: width, height, label: t("picture"), spot: "sees", site: { kind } }, marks),
  ];
}

function finding({ tokens, answers, seen, sees_on: seesOn, row }) {
  if (!answers.length) return "sees_all";
  const place = placeOf(tokens, row);
  if (place === countOf(tokens)) return "sees_last";
  if (row + 1 < tokens.length ? seen.get(row, row + 1) : seesOn) return "sees_answer";
  return place > 1 ? "sees_past" : "sees_itself";
}

function lookOf({ seen, answers }, row, column) {
  if (!seen.get(row, column)) return "covered";
  return column === row ? "chosen" : answers.length && column === row + 1 ? "forced" : "written";
}

const choosable = ({ tokens, row, choose }, index, ...marks) =>
  h(
    "g.choice",
    {
      class: index === row ? "chosen" : "",
      ...pressable(() => choose(index), described(tokens[index]), index === row),
    },
    marks,
  );

/** In the largest letters that fit, if any do. The answers get a column while there is room. */
function inWords(asked, width, t) {
  const { tokens, answers, row, glossed } = asked;
  const widthsAt = (size) =>
    tokens.map((token) => textWidth(spelled(token), size) + size * (size > 13 ? 1.3 : 0.7));
  const spare = (size) =>
    Math.max(textWidth(t("guesses")), ...answers.map((one) => textWidth(`→ ${spelled(one)}`, size))) + 24;
  const ways = [...[18, 15, 13].map((size) => [size, answers.length ? spare(size) : 0]), [13, 0], [12, 0]];
  const way = ways.find(([size, more]) => sum(widthsAt(size)) + more + 8 <= width);
  if (!way || tokens.length > 20) return null;
  const [size, more] = way;
  const extra = Math.min(36, (width - 8 - more - sum(widthsAt(size))) / tokens.length);
  const widths = widthsAt(size).map((own) => own + extra);
  const left = (column) => 5 + sum(widths.slice(0, column));
  const [end, style] = [left(tokens.length), { style: `font-size:${size}px` }];
  const pitch = clamp(300 / tokens.length, 27, 38);
  const top = glossed && tokens.some(({ gloss }) => gloss) ? 38 : 22;
  const line = (index) => {
    const y = top + (index + 0.5) * pitch;
    const cell = (token, column) => {
      const look = lookOf(asked, index, column);
      return h(
        "g.chip",
        { class: look },
        box(left(column), y - pitch / 2 + 3, widths[column] - 3, pitch - 6, "", { rx: 5 }),
        look !== "covered" &&
          text(left(column) + widths[column] / 2 - 1.5, y, plain(spelled(token)), "middle", style),
      );
    };
    return choosable(
      asked,
      index,
      box(1, y - pitch / 2, end + more, pitch, "", { rx: 7 }),
      tokens.map(cell),
      more > 0 &&
        text(end + 10, y, plain(`→ ${spelled(answers[index])}`), index === row ? "bold" : "muted", style),
    );
  };
  const gloss = (token, column) =>
    text(
      left(column) + widths[column] / 2,
      28,
      plain(clipped(token.gloss, widths[column], 11)),
      "middle gloss",
    );
  const marks = [
    text(5, 9, t("may_see"), "bold"),
    more > 0 && text(end + 10, 9, t("guesses"), "bold"),
    top > 22 && tokens.map(gloss),
    range(tokens.length).map(line),
  ];
  return { marks, width, height: top + tokens.length * pitch + 1 };
}

/** For a long sentence: the chosen word's line in full, and under it every line as squares. */
function inSquares(asked, width, t) {
  const { tokens, seen, row, choose, glossed } = asked;
  const { places, bottom } = wrapped(tokens, 1, 1, width - 2, { largest: 17, glossed });
  const names = Math.min(110, Math.max(...tokens.map((token) => textWidth(spelled(token))))) + 12;
  const [top, pitch, wide] = [bottom + 34, 17, Math.min(34, (width - names - 2) / tokens.length)];
  const line = (token, index) =>
    h(
      "g.choice",
      { class: index === row ? "chosen" : "", onclick: () => choose(index) },
      box(1, top + index * pitch, names + wide * tokens.length, pitch, ""),
      text(names - 6, top + (index + 0.5) * pitch, plain(clipped(spelled(token), names - 8, 13)), "end"),
      box(names + index * wide, top + index * pitch, wide, pitch, "positive"),
    );
  const marks = [
    tokens.map((token, index) =>
      word(token, places[index], {
        choose: () => choose(index),
        chosen: index === row,
        style: lookOf(asked, row, index),
      }),
    ),
    text(0, top - 13, t("may_see"), "bold"),
    cells({ x: names, y: top, data: seen, mask: seen, cell: [wide, pitch], limit: 12, merged: true }),
    tokens.map(line),
  ];
  return { marks, width, height: top + tokens.length * pitch + 1 };
}
