// BERT fills a gap: the tokens with their segments, where the gap looks, and its guesses.

import { go } from "../../web/address/link.js";
import { availableWidth } from "../../web/draw/available_width.js";
import { isolated } from "../../web/draw/direction.js";
import { h } from "../../web/draw/dom.js";
import {
  box,
  downCurve,
  drawing,
  meter,
  paragraph,
  plain,
  stage,
  text,
  thread,
} from "../../web/draw/draw.js";
import { clipped, word, wrapped } from "../../web/draw/large.js";
import { leaveChoice, sorted, took } from "../../web/draw/left_out.js";
import { percent } from "../../web/draw/numbers.js";
import { othersTook } from "../../web/draw/others.js";
import { deepest, shadedText } from "../../web/draw/shaded_text.js";
import { chip, placeOf, spelled, spreadRows } from "../../web/draw/tokens.js";
import { tabulate, tabulateTokens } from "../../web/save/save_picture.js";

const [LEFT, CARD, TOP, TALL, ACROSS] = [200, 216, 250, 196, 4];

export default function fill(data, state, t) {
  const { typed, fed, segments, parking, gaps } = data;
  const level = state.leave || "punctuation";
  const { kept, gone } = sorted(parking, level);
  const looked = gaps.map(({ looks }) => looks);
  const name = ({ at }) => t("gap", { place: placeOf(typed, at) });
  for (const gap of gaps) {
    tabulate(name(gap), () => ({
      columns: ["", t("probability")],
      rows: gap.guesses.map(([token, p]) => [token.text, p]),
    }));
  }
  const columns = Object.fromEntries(gaps.map((gap) => [name(gap), gap.looks]));
  tabulateTokens(t("stage_looks")[0], fed, { ...(segments && { [t("segment")]: segments }), ...columns });
  const parts = {
    kept,
    limit: deepest(looked.flatMap((looks) => kept.map((key) => looks.at(key)))),
    note: (rows) => took(fed, gone, rows, t),
    token: (index) => ({
      name: `s${index}`,
      chosen: gaps.some(({ at }) => at === index),
      choose:
        !/^(\[(CLS|SEP)\]|<\/?s>)$/.test(typed[index].text) && (() => go({ token: placeOf(typed, index) })),
    }),
  };
  const { width, narrow } = availableWidth();
  return [
    narrow ? stacked(data, parts, width, t) : connected(data, parts, t),
    h("div.controls.leave", leaveChoice(fed, parking, level, t)),
    othersTook(looked, fed, t),
  ];
}

function card({ at, guesses, truth }, typed, [x, top, width], t) {
  const guess = ([token, value], rank) => {
    const y = top + 42 + 23 * rank;
    return [
      text(x + 104, y, plain(clipped(spelled(token), 100, 15)), `end large ${rank ? "" : "bold"}`),
      meter(x + 110, y - 7, width - 160, 14, value),
      text(x + width - 6, y, percent(value), "end number"),
    ];
  };
  const hidden = truth !== null && t("truth", { token: isolated(typed[at].text), share: percent(truth) });
  return [
    box(x, top, width, TALL, "zone", { rx: 10 }),
    text(x + width / 2, top + 16, t("gap", { place: placeOf(typed, at) }), "middle bold"),
    guesses.map(guess),
    hidden && text(x + width / 2, top + 182, plain(hidden), "middle muted small"),
  ];
}

/** Lines run from the sentence to each gap's card. */
function connected({ typed, fed, segments, gaps }, { kept, limit, note, token }, t) {
  const { places, right } = spreadRows([typed, fed], LEFT, 1100 - LEFT, { most: 56 });
  const column = (place, index) => [
    chip(typed[index], place, 24, token(index)),
    chip(fed[index], place, 96, { name: `s${index}`, style: token(index).chosen ? "forced" : "" }),
    segments && [
      box(place.x - place.width / 2, 58, place.width, 17, segments[index] ? "outputs" : "places", { rx: 4 }),
      text(place.x, 67, "AB"[segments[index]] ?? "", "middle tiny"),
    ],
  ];
  const lined = gaps.slice(0, ACROSS);
  const cards = gaps.map((gap, index) => {
    const x = (LEFT + Math.max(right, 1100)) / 2 + (CARD + 8) * ((index % ACROSS) - lined.length / 2);
    const line = (key) =>
      thread(
        downCurve(places[key].x, 112, x + CARD / 2, TOP),
        gap.looks.at(key) / limit,
        `s${key} s${gap.at}`,
        11,
      );
    return h(
      "g",
      { "data-gap": gap.at + 1 },
      index < ACROSS && kept.map(line),
      card(gap, typed, [x, TOP + (TALL + 8) * Math.floor(index / ACROSS), CARD], t),
    );
  });
  const height = TOP + (TALL + 8) * Math.ceil(gaps.length / ACROSS) - 4;
  return drawing(
    { width: right, height, label: t("picture"), spot: "fill" },
    [
      ["hide", 14],
      ["fed", 70],
      ["looks", 150],
      ["guess", TOP + 16],
    ].map(([name, y], i) => stage(0, y, i + 1, t(`stage_${name}`), LEFT - 16)),
    paragraph(0, 219, note(lined.map(({ looks }) => looks)), LEFT - 16, "small warn"),
    gaps.length > ACROSS && paragraph(0, TOP + TALL + 24, t("first_lines"), LEFT - 16),
    cards,
    places.map(column),
  );
}

/** On a phone the sentence wraps, so where a gap looks is shaded text under its card. */
function stacked({ typed, fed, gaps }, { kept, limit, note, token }, width, t) {
  const { places, bottom } = wrapped(typed, 1, 22, width - 2, { largest: 17 });
  let y = bottom + 10;
  const cards = gaps.map((gap) => {
    const top = y;
    const entries = kept.map((key) => ({ token: fed[key], weight: gap.looks.at(key) }));
    const shaded = shadedText(entries, top + TALL + 26, width, limit);
    const said = paragraph(2, shaded.bottom + 8, note([gap.looks]), width, "small warn");
    y = shaded.bottom + 15 * said.length + 10;
    return h(
      "g",
      { "data-gap": gap.at + 1 },
      card(gap, typed, [0, top, width], t),
      text(2, top + TALL + 15, t("stage_looks")[0], "bold"),
      shaded.marks,
      said,
    );
  });
  return drawing(
    { width, fits: width, height: y, label: t("picture"), spot: "fill" },
    text(2, 9, t("tap_to_hide"), "bold"),
    typed.map((one, index) => word(one, places[index], token(index))),
    cards,
  );
}
