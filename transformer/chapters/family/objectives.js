// What each was trained to do, on one sentence: BERT's hidden words, and GPT-2's next word.

import { arrow, box, drawing, paragraph, plain, text } from "../../web/draw/draw.js";
import { fixed, sum } from "../../web/draw/numbers.js";
import { chip, spreadRows } from "../../web/draw/tokens.js";
import { apartFromTheRun, tabulateTokens } from "../../web/save/save_picture.js";

const [LEFT, TALL] = [84, 222];

export default function objectives(data, _state, t) {
  apartFromTheRun();
  let width = 1100;
  const panel = (family, index) => {
    const [y, [title, about]] = [index * (TALL + 8), t(`objective_${family}`)];
    const head = [text(14, y + 18, title, "bold large"), paragraph(14, y + 39, about, 1070)];
    if (!data[family]) return [head, text(14, y + 110, t("not_here"), "warn")];
    const { name, fed, scored } = data[family];
    const at = (place, part) => scored.find((one) => one.at === place)?.[part];
    const rows = ["answer", "guess"].map((part) => fed.map((token, place) => at(place, part) ?? token));
    const { places, right } = spreadRows([fed, ...rows], LEFT, 1090 - LEFT, { least: 44, most: 70 });
    width = Math.max(width, right + 8);
    const [answers, guesses] = ["answer", "guess"].map((part) =>
      fed.map((_, place) => at(place, part)?.text),
    );
    const [, answerName, guessName, lossName] = t("objective_rows");
    tabulateTokens(title, fed, {
      [answerName]: answers,
      [guessName]: guesses,
      [lossName]: fed.map((_, place) => at(place, "loss")),
    });
    const column = ({ at: place, how, answer, guess, loss }) => [
      how === "next"
        ? arrow(places[place].x, y + 92, places[place].x, y + 112)
        : text(places[place].x, y + 102, t(`how_${how}`), "middle small warn"),
      chip(answer, places[place], y + 128, { name: `${family}${place}`, style: "written" }),
      text(
        places[place].x,
        y + 160,
        plain(guess.text),
        `middle ${guess.text === answer.text ? "bold" : "muted"}`,
      ),
      text(places[place].x, y + 182, fixed(loss), "middle number"),
    ];
    const mean = scored.length ? fixed(sum(scored.map(({ loss }) => loss)) / scored.length) : "–";
    return [
      head,
      t("objective_rows").map((words, row) => text(14, y + [76, 128, 160, 182][row], words, "muted small")),
      fed.map((token, place) =>
        chip(token, places[place], y + 76, {
          name: `${family}${place}`,
          style: family === "bert" && at(place, "how") ? "forced" : "",
        }),
      ),
      scored.map(column),
      text(
        14,
        y + 207,
        plain(t("scored", { name, count: scored.length, all: fed.length, mean })),
        "bold small",
      ),
    ];
  };
  const panels = ["bert", "gpt2"].map(panel);
  return drawing(
    { width, height: 2 * TALL + 10, label: t("picture") },
    panels.map((marks, index) => [
      box(1, index * (TALL + 8) + 1, width - 2, TALL, "zone", { rx: 10 }),
      marks,
    ]),
  );
}
