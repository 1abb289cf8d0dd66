// Why tiles: a book's grid of scores does not fit in a GPU, and one row can be done in pieces.

import { go } from "../../web/address/link.js";
import { availableWidth } from "../../web/draw/available_width.js";
import { h } from "../../web/draw/dom.js";
import {
  box,
  drawing,
  line,
  paragraph,
  pressable,
  stageHeight,
  text,
  textWidth,
} from "../../web/draw/draw.js";
import { firstNumbers, headline, step, word, wrapped } from "../../web/draw/large.js";
import { fixed, range, sum } from "../../web/draw/numbers.js";
import { aboutOthers, withOthers } from "../../web/draw/others.js";
import { countOf, placeOf } from "../../web/draw/tokens.js";
import { inBytes, whole } from "../../web/draw/units.js";
import { tabulate, tabulateTokens } from "../../web/save/save_picture.js";

const LEFT = 340; // where the row begins, beside the grid

export default function why(data, state, t) {
  const { tokens, book, size, results } = data;
  const { width } = availableWidth();
  const count = results.shape[0];
  const now = Math.min(state.piece || 2, count) - 1;
  const values = {
    times: fixed(book.bytes / book.gpu, 1),
    held: size,
    all: countOf(tokens),
    n: now + 1,
    count,
  };
  const isLast = now === count - 1;
  const [says, advice] =
    count === 1
      ? ["one_piece", "try_longer"]
      : isLast
        ? [data.agrees ? "done" : "differs", "try_row"]
        : ["says", "try"];
  const isBeside = width >= 900;
  const square = grid(book, isBeside ? LEFT - 50 : width, isBeside ? 290 : 190, t);
  const [x, y] = isBeside ? [LEFT, 0] : [0, square.bottom + 20];
  const pieces = row({ ...data, tokens: withOthers(tokens, t) }, now, width - x, values, state, t);
  return h(
    "div.stacked",
    headline(t(says, values), t(advice)),
    drawing(
      {
        width,
        fits: width,
        height: Math.max(square.bottom, y + pieces.bottom),
        label: t("picture"),
        site: data.site,
      },
      square.marks,
      h("g", { transform: `translate(${x} ${y})` }, pieces.marks),
    ),
    aboutOthers(tokens, t),
  );
}

/** Two squares, whose areas are to scale. */
function grid({ length, bytes, gpu }, width, side, t) {
  const about = t("step_grid", { n: whole(length) });
  const [top, fits] = [18 + 1.2 * stageHeight(about, width / 1.2), side * Math.sqrt(gpu / bytes)];
  const rules = range(15).map((index) => ((index + 1) * side) / 16);
  tabulate(t("picture"), () => ({
    columns: ["", t("bytes")],
    rows: [
      [t("grid"), bytes],
      [t("gpu"), gpu],
    ],
  }));
  const marks = [
    step(0, 12, 1, about, width),
    box(1, top, side, side, "negative", { "fill-opacity": 0.22 }),
    rules.map((at) => [
      line(1, top + at, side + 1, top + at, "rule"),
      line(at + 1, top, at + 1, top + side, "rule"),
    ]),
    box(1, top, fits, fits, "positive"),
    text(1 + fits / 2, top + fits / 2, inBytes(gpu), "middle large bold inverse"),
    text(8, top + fits + 12, t("gpu"), "bold first"),
    text(side - 6, top + side - 42, t("grid"), "end large bold"),
    text(side - 6, top + side - 18, inBytes(bytes), "end huge bold"),
  ];
  return { marks, bottom: top + side + 2 };
}

function row({ tokens, size, query, scores, results, plain: atOnce }, now, width, values, state, t) {
  const starts = range(results.shape[0]).map((piece) => piece * size);
  const laid = (start, left, top, room) =>
    wrapped(tokens.slice(start, start + size), left + 6, top + 28, room - 12, { largest: 17, least: 40 });
  // The pieces stand side by side if each fits on a line, and else one under another.
  const needs = starts.map((start) => Math.max(84, laid(start, 0, 0, Infinity).right + 6));
  const spare = (width - sum(needs) - 8 * (starts.length - 1)) / starts.length;
  let [left, top, bottom] = [0, 18 + 1.2 * stageHeight(t("step_row"), width / 1.2), 0];
  const piece = (start, index) => {
    const room = spare >= 0 ? needs[index] + spare : width;
    const { places } = laid(start, left + Math.max(0, spare) / 2, top, room);
    const lines = [...new Set(places.map(({ y }) => y))];
    const status = index < now ? "forgotten" : index === now ? "held" : "waiting";
    const tall = 30 + lines.length * 60;
    const cell = (place, offset) => {
      const [at, y] = [start + offset, top + 44 + 60 * lines.indexOf(place.y)];
      const score = index === now ? fixed(scores.at(at), 1) : index < now ? "×" : "?";
      return [
        word(
          tokens[at],
          { ...place, y },
          {
            chosen: at === query,
            choose: !state.offline && !tokens[at].isOthers && (() => go({ query: placeOf(tokens, at) })),
          },
        ),
        text(place.x, y + 31, score, `middle number ${index === now ? "big bold" : "large muted"}`),
      ];
    };
    const marks = [
      box(
        left + 2,
        top,
        room - 4,
        tall,
        index === now ? "cursor accent" : `tile ${index < now ? "done" : ""}`,
        { rx: 8 },
      ),
      text(left + room / 2, top + 14, t(status), `middle ${index === now ? "bold first" : "muted"}`),
      places.map(cell),
    ];
    bottom = top + tall;
    if (spare >= 0) left += room + 8;
    else top = bottom + 8;
    return marks;
  };
  const pieces = starts.map(piece);
  const isLast = now === starts.length - 1;
  const [soFar, plainly] = [t("so_far", values), t("at_once")];
  const numbers = (vector, y) => firstNumbers(0, y, vector.list.slice(0, 5), { cell: 62 });
  const below = bottom + (starts.length > 1 ? 80 : 26);
  const outcome = paragraph(0, below + 68, isLast ? plainly : t("promise"), width, isLast ? "bold" : "muted");
  tabulateTokens(t("step_row")[0], tokens, { [t("score")]: scores });
  tabulate(soFar, () => ({
    columns: ["", soFar, plainly],
    rows: atOnce.list.map((value, at) => [at + 1, results.get(now, at), value]),
  }));
  const marks = [
    step(0, 12, 2, t("step_row"), width),
    pieces,
    starts.length > 1 && onward(t(isLast ? "again" : "next"), isLast ? 1 : now + 2, bottom + 16),
    text(0, below, soFar, "bold"),
    numbers(results.at(now), below + 30),
    outcome,
    isLast && numbers(atOnce, below + 98),
  ];
  return { marks, bottom: below + 118 };
}

/** The button is part of the drawing, so that it stands between the pieces and their result. */
function onward(label, piece, top) {
  const wide = textWidth(label, 17) + 40;
  return h(
    "g.chip.chosen",
    pressable(() => go({ piece }), label),
    box(1, top, wide, 38, "", { rx: 8 }),
    text(1 + wide / 2, top + 19, label, "middle big bold"),
  );
}
