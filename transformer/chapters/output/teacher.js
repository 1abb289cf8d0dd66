// The sentence as training sees it: all positions at once, on the true target.

import { wideOrNarrow } from "../../web/draw/available_width.js";
import { h } from "../../web/draw/dom.js";
import { arrow, box, drawing, line, sideways, stage, text, upright } from "../../web/draw/draw.js";
import { flow, keyPiece, moved, stack } from "../../web/draw/flow.js";
import { extent, fixed, percent, sum } from "../../web/draw/numbers.js";
import { stageTable, tokenCells } from "../../web/draw/stage_table.js";
import { chip, isPart, spreadRows } from "../../web/draw/tokens.js";
import { tabulateTokens } from "../../web/save/save_picture.js";

const LEFT = 250;

export default function teacher(data, state, t) {
  const { tokens, guesses, confidence, plain, smoothed, whose, floor } = data;
  const { width, narrow } = wideOrNarrow();
  const mean = (losses) => fixed(sum(losses.list) / losses.shape[0]);
  const smoothing = { mean: mean(smoothed), smoothing: state.smoothing, floor: fixed(floor) };
  const keys = flow(
    [
      keyPiece("before", t("plain_loss", { mean: mean(plain) }), width),
      keyPiece("after", t("smoothed_loss", smoothing), width),
    ],
    narrow ? width : width - LEFT,
    { lineGap: 4 },
  );
  const texts = (all) => all.map((token) => token.text);
  tabulateTokens(t("picture"), tokens.target, {
    [t("stage_guess")[0]]: texts(guesses),
    [t("stage_truth")[0]]: texts(tokens.predicted),
    [t("probability")]: confidence,
    [t("stage_loss")[0]]: plain,
    [`ε = ${state.smoothing}`]: smoothed,
  });
  const { marks, ...size } = narrow ? inRows(data, keys, width, t) : inColumns(data, keys, state, t);
  return [
    drawing({ ...size, fits: width, label: t("picture"), spot: "teacher" }, marks),
    isPart(tokens.target) && h("p.muted", t("mean_of_shown")),
    h("p.muted", t(`target_${whose}`)),
  ];
}

const guessLook = ({ tokens, guesses }, index) =>
  guesses[index].text === tokens.predicted[index].text ? "" : "forced";

function inRows(data, keys, width, t) {
  const { tokens, guesses, confidence, plain, smoothed } = data;
  const most = Math.max(extent(plain, smoothed), 1e-6);
  const right = tokenCells(tokens.predicted, () => "written");
  const truth = (index, x, y, wide) => [
    right(index, x, y, wide - 38),
    text(x + wide - 2, y, percent(confidence.at(index)), "end number small"),
  ];
  const losses = (index, x, y, wide) =>
    [plain, smoothed].map((all, row) => [
      sideways(x + 4, y - 12 + 13 * row, wide - 32, 11, all.at(index) / most, row ? "after" : "before"),
      text(x + wide - 1, y - 6.5 + 13 * row, fixed(all.at(index), 1), "end number tiny"),
    ]);
  const columns = [
    { words: t("stage_fed"), share: 0.23, cell: tokenCells(tokens.target) },
    { words: t("stage_guess"), share: 0.23, cell: tokenCells(guesses, (index) => guessLook(data, index)) },
    { words: t("stage_truth"), share: 0.335, cell: truth },
    { words: t("stage_loss"), share: 0.205, cell: losses },
  ];
  return stack([stageTable(columns, guesses.length, width), keys], 6);
}

function inColumns(data, keys, state, t) {
  const { tokens, guesses, confidence, plain, smoothed } = data;
  const { places, right } = spreadRows([tokens.target, tokens.predicted, guesses], LEFT, 1100 - LEFT, {
    least: 52,
  });
  const most = Math.max(extent(plain, smoothed), 1e-6);
  const column = (place, index) => {
    const name = `t${index}`;
    const bar = (losses, offset, style) =>
      upright(place.x + offset, 392, 20, 100, losses.at(index) / most, style, fixed(losses.at(index), 1));
    return [
      chip(tokens.target[index], place, 24, { name }),
      arrow(place.x, 40, place.x, 88),
      chip(guesses[index], place, 104, { name, style: guessLook(data, index) }),
      chip({ ...tokens.predicted[index], pinyin: "" }, place, 186, {
        name,
        glossed: state.gloss === 1,
        style: "written",
      }),
      text(place.x, 230, percent(confidence.at(index)), "middle number"),
      bar(plain, -12, "before"),
      bar(smoothed, 12, "after"),
    ];
  };
  const marks = [
    box(LEFT, 50, Math.max(right, 1100) - LEFT, 26, "zone", { rx: 8 }),
    [
      ["fed", 14],
      ["guess", 96],
      ["truth", 178],
      ["loss", 286],
    ].map(([name, y], index) => stage(0, y, index + 1, t(`stage_${name}`), LEFT - 26)),
    line(LEFT, 392, Math.max(right, 1100), 392, "rule"),
    places.map(column),
    box(LEFT + 300, 52, 250, 22, "zone"),
    text(LEFT + 425, 63, t("one_pass"), "middle muted small"),
    moved(LEFT, 405, keys.marks),
  ];
  return { marks, width: right, height: 410 + keys.height };
}
