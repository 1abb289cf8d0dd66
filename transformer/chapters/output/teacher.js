// The sentence as training sees it: all positions at once, on the true target.

import { h } from "../../web/draw/dom.js";
import { arrow, box, drawing, line, stage, text, upright } from "../../web/draw/draw.js";
import { extent, fixed, percent, sum } from "../../web/draw/numbers.js";
import { chip, spreadRows } from "../../web/draw/tokens.js";
import { tabulateTokens } from "../../web/save/save_picture.js";

const LEFT = 250;

export default function teacher({ tokens, guesses, confidence, plain, smoothed, whose, floor }, state, t) {
  const { places, right } = spreadRows([tokens.target, tokens.predicted, guesses], LEFT, 1100 - LEFT, {
    least: 52,
  });
  const most = Math.max(extent(plain, smoothed), 1e-6);
  const column = (place, index) => {
    const name = `t${index}`;
    const bar = (losses, offset, style) =>
      upright(place.x + offset, 392, 20, 100, losses.at(index) / most, style, fixed(losses.at(index), 1));
    const wrong = guesses[index].text !== tokens.predicted[index].text;
    return [
      chip(tokens.target[index], place, 24, { name }),
      arrow(place.x, 40, place.x, 88),
      chip(guesses[index], place, 104, { name, style: wrong ? "forced" : "" }),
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
  const mean = (losses) => fixed(sum(losses.list) / losses.shape[0]);
  const key = (x, style, words) => [box(x, 407, 12, 12, style, { rx: 2 }), text(x + 18, 413, words)];
  const texts = (all) => all.map((token) => token.text);
  tabulateTokens(t("picture"), tokens.target, {
    [t("stage_guess")[0]]: texts(guesses),
    [t("stage_truth")[0]]: texts(tokens.predicted),
    [t("probability")]: confidence,
    [t("stage_loss")[0]]: plain,
    [`ε = ${state.smoothing}`]: smoothed,
  });
  return [
    drawing(
      { width: right, height: 426, label: t("picture"), spot: "teacher" },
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
      key(LEFT, "before", t("plain_loss", { mean: mean(plain) })),
      key(
        LEFT + 280,
        "after",
        t("smoothed_loss", { mean: mean(smoothed), smoothing: state.smoothing, floor: fixed(floor) }),
      ),
    ),
    h("p.muted", t(`target_${whose}`)),
  ];
}
