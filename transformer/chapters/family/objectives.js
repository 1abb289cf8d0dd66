// What each was trained to do, on one sentence: BERT's hidden words, and GPT-2's next word.

import { availableWidth } from "../../web/draw/available_width.js";
import { arrow, box, drawing, plain, text } from "../../web/draw/draw.js";
import { moved, stack, wordsPiece } from "../../web/draw/flow.js";
import { fixed, range, sum } from "../../web/draw/numbers.js";
import { partName } from "../../web/draw/others.js";
import { chip, isPart, spreadLines } from "../../web/draw/tokens.js";
import { apartFromTheRun, tabulateTokens } from "../../web/save/save_picture.js";

const [LEFT, PITCH] = [62, 140];

export default function objectives(data, _state, t) {
  apartFromTheRun();
  const { width } = availableWidth();
  const room = width - 28;
  const panel = (family) => {
    const [title, about] = t(`objective_${family}`);
    const body = data[family]
      ? exercise(data[family], family, room, t)
      : [wordsPiece(t("not_here"), room, "warn")];
    const { marks, height } = stack(
      [wordsPiece(title, room, "bold large"), wordsPiece(about, room), ...body],
      6,
    );
    return {
      marks: [box(1, 1, width - 2, height + 18, "zone", { rx: 10 }), moved(14, 10, marks)],
      width,
      height: height + 20,
    };
  };
  const { marks, height } = stack(["bert", "gpt2"].map(panel), 8);
  return drawing({ width, fits: width, height, label: t("picture") }, marks);
}

/** The sentence as it is fed, in as many lines as it needs, with each answer and guess under it. */
function exercise({ name, fed, scored }, family, width, t) {
  const at = (place, part) => scored.find((one) => one.at === place)?.[part];
  const rows = ["answer", "guess"].map((part) => fed.map((token, place) => at(place, part) ?? token));
  const { places, lines } = spreadLines([fed, ...rows], LEFT, width - LEFT, { least: 44, most: 70 });
  const [, answerName, guessName, lossName] = t("objective_rows");
  tabulateTokens(t(`objective_${family}`)[0], fed, {
    [answerName]: fed.map((_, place) => at(place, "answer")?.text),
    [guessName]: fed.map((_, place) => at(place, "guess")?.text),
    [lossName]: fed.map((_, place) => at(place, "loss")),
  });
  const result = ({ at: place, how, answer, guess, loss }, { x }) => [
    how === "next" ? arrow(x, 32, x, 52) : text(x, 42, t(`how_${how}`), "middle small warn"),
    chip(answer, places[place], 68, { name: `${family}${place}`, style: "written" }),
    text(x, 98, plain(guess.text), `middle ${guess.text === answer.text ? "bold" : "muted"}`),
    text(x, 118, fixed(loss), "middle number"),
  ];
  const column = (token, place) =>
    moved(
      0,
      places[place].line * PITCH,
      chip(token, places[place], 16, {
        name: `${family}${place}`,
        style: family === "bert" && at(place, "how") ? "forced" : "",
      }),
      scored.filter((one) => one.at === place).map((one) => result(one, places[place])),
    );
  const names = range(lines).map((line) =>
    t("objective_rows").map((words, row) =>
      text(0, line * PITCH + [16, 68, 98, 118][row], words, "muted small"),
    ),
  );
  const mean = scored.length ? fixed(sum(scored.map(({ loss }) => loss)) / scored.length) : "–";
  return [
    { marks: [names, fed.map(column)], width, height: lines * PITCH - 12 },
    wordsPiece(t("scored", { name, count: scored.length, all: fed.length, mean }), width, "bold small"),
    isPart(fed) && wordsPiece(partName(fed, t), width),
  ];
}
