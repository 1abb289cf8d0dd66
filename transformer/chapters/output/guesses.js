// Each layer's guess: for one step on the Softmax page, and for many side by side in a notebook.

import { availableWidth } from "../../web/draw/available_width.js";
import { h } from "../../web/draw/dom.js";
import { drawing, line, plain, text } from "../../web/draw/draw.js";
import { flow } from "../../web/draw/flow.js";
import { clipped, headline } from "../../web/draw/large.js";
import { percent } from "../../web/draw/numbers.js";
import { spelled } from "../../web/draw/tokens.js";
import { tabulate } from "../../web/save/save_picture.js";

const WIDE = 172;

/** One step's guesses, the last layer's on top. Of every `stride` layers, one is shown. */
export const guessColumn = (guesses, pitch, stride, t) =>
  guesses.map(({ token, probability }, layer) => {
    const above = (guesses.length - 1 - layer) / stride;
    if (above % 1) return null;
    const y = 20 + (above + 0.5) * pitch;
    const agrees = token.text === guesses.at(-1).token.text;
    return [
      text(0, y, t("layer_number", { layer: layer + 1 }), "muted small"),
      text(52, y, plain(clipped(spelled(token), 84, 13)), agrees ? "bold" : "muted"),
      text(170, y, percent(probability), "end number muted"),
    ];
  });

/** `tokens` are those whose vectors are read out. */
export default function everyGuess({ tokens, guesses }, _state, t) {
  const { width } = availableWidth();
  const [title, about] = t("stage_layers");
  const columns = guesses.map((column, step) => ({
    marks: [
      text(0, 8, plain(clipped(`${spelled(tokens[step])} →`, WIDE, 15)), "bold large"),
      line(0, 19, WIDE, 19, "rule"),
      guessColumn(column, 18, 1, t),
    ],
    width: WIDE,
    height: 22 + 18 * column.length,
  }));
  tabulate(title, () => ({
    columns: ["", t("layer"), title, t("probability")],
    rows: guesses.flatMap((column, step) =>
      column.map(({ token, probability }, layer) => [tokens[step].text, layer + 1, token.text, probability]),
    ),
  }));
  const { marks, height } = flow(columns, width, { gap: 26 });
  return h(
    "div.stacked",
    headline(title, null),
    h("p.muted", about),
    drawing({ width, fits: width, height, label: title }, marks),
  );
}
