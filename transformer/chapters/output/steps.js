// Decoding, a step at a time: vector, logits, probabilities, each layer's guess and the cache.

import { go } from "../../web/address/link.js";
import { player } from "../../web/controls/player.js";
import { h } from "../../web/draw/dom.js";
import {
  arrow,
  box,
  downCurve,
  drawing,
  line,
  meter,
  plain,
  pressable,
  stage,
  text,
} from "../../web/draw/draw.js";
import { cells, matrix } from "../../web/draw/matrix.js";
import { extent, fixed, percent, Tensor, typical } from "../../web/draw/numbers.js";
import { axis, chip, described, spelled, spread } from "../../web/draw/tokens.js";
import { tabulateMatrix, tabulateTokens, tabulateVectors } from "../../web/save/save_picture.js";
import { force, isForceable, stepOf, tabulateCandidates, undoButton } from "./candidates.js";

const [TOP, PITCH] = [196, 27];

export default function steps(data, state, t) {
  const { tokens, vectors, cache, sampled, forced, prompt } = data;
  const count = data.steps.length;
  const now = stepOf(data, state);
  const [{ candidates, rest }, guesses] = [data.steps[now], data.guesses[now]];
  const fed = prompt + now; // the position that makes this step's choice
  const glossed = state.gloss === 1;

  const written = [tokens.target[0], ...tokens.predicted];
  const { places, right } = spread(written, 0, 1100, { glossed, most: 50 });
  const chips = written.map((token, index) =>
    chip(token, places[index], 32, {
      name: `t${index - 1}`,
      glossed,
      chosen: index === fed + 1,
      style:
        index > fed + 1
          ? "future"
          : forced.includes(index - prompt)
            ? "forced"
            : prompt && index > prompt
              ? "written"
              : "",
      choose: index > prompt && (() => go({ step: index - prompt })),
    }),
  );

  const candidate = ({ token, id, logit, probability, chance, taken }, index) => {
    const y = TOP + (index + 0.5) * PITCH;
    const bar = (x, value, style) => [
      meter(x, y - 8, 96, 16, value, style),
      text(x + 142, y, value === 0 ? "0" : percent(value), "end number"),
    ];
    return h(
      "g.choice",
      {
        ...(isForceable(data) &&
          pressable(() => force(state, now, id), t("force", { token: spelled(token) }))),
        class: taken ? "taken" : "",
        "data-tip": described(token),
      },
      box(196, y - PITCH / 2 + 1, sampled ? 530 : 380, PITCH - 2, "", { rx: 6 }),
      text(
        340,
        y,
        [spelled(token), glossed && token.gloss && h("tspan.gloss", ` ${token.gloss}`)],
        `end ${taken ? "bold" : ""}`,
      ),
      text(400, y, fixed(logit), "end number"),
      bar(424, probability, "positive"),
      sampled && bar(576, chance, "after"),
    );
  };
  // Of a deep model's layers, evenly spaced ones are shown, and always the last.
  const stride = Math.ceil(guesses.length / 15);
  const guess = ({ token, probability }, layer) => {
    const above = (guesses.length - 1 - layer) / stride;
    if (above % 1) return null;
    const y = TOP + (above + 0.5) * Math.min(PITCH, (8.6 * PITCH) / Math.ceil(guesses.length / stride));
    const agrees = token.text === guesses.at(-1).token.text;
    return [
      text(760, y, t("layer_number", { layer: layer + 1 }), "muted small"),
      text(812, y, plain(spelled(token)), agrees ? "bold" : "muted"),
      text(930, y, percent(probability), "end number muted"),
    ];
  };

  const vector = vectors.at(now).folded(16);
  const kept = (name, x) => {
    const all = cache[name];
    const data = new Tensor([fed + 1, all.shape[1]], all.values.subarray(0, (fed + 1) * all.shape[1]));
    const tall = Math.min(16, 190 / (prompt + count));
    tabulateMatrix(name.toUpperCase(), data, axis(tokens.target, "t"));
    return [
      cells({ x, y: TOP, data, cell: [60 / all.shape[1], tall], limit: extent(all) * 0.7, merged: true }),
      box(x, TOP, 60, (fed + 1) * tall, `outline ${name} moves`),
      box(x, TOP + fed * tall, 60, tall, "cursor moves"),
      text(x + 30, TOP - 12, `${name.toUpperCase()} ${data.shape.join("×")}`, `middle bold small ${name}`),
    ];
  };
  const bottom = TOP + candidates.length * PITCH;
  const values = { d_model: vectors.shape[1], vocabulary: data.vocabulary.toLocaleString("en") };
  tabulateCandidates(candidates, sampled, t);
  tabulateTokens(
    t("stage_layers")[0],
    guesses.map(({ token }) => token),
    { [t("probability")]: guesses.map((one) => one.probability) },
  );
  tabulateVectors(t("stage_vector", values)[0], [["x", vectors.at(now)]]);
  const picture = drawing(
    { width: right, height: TOP + 8 * PITCH + 30, label: t("picture") },
    box(188, 90, 546, 8 * PITCH + 134, "area", { rx: 8, "data-spot": "candidates" }),
    box(748, 90, 351, 8 * PITCH + 134, "area", { rx: 8, "data-spot": "layers" }),
    h("path.wire.arrow.moves", { d: downCurve(places[fed].x, glossed ? 64 : 47, 60, 92) }),
    h("path.wire.arrow.moves", { d: downCurve(500, 92, places[fed + 1].x, glossed ? 66 : 49) }),
    chips,
    [
      ["vector", 0, 176],
      ["logits", 200, 205],
      ["softmax", 424, 300],
      ["layers", 760, 180],
      ["cache", 960, 138],
    ].map(([name, x, width], index) => stage(x, 106, index + 1, t(`stage_${name}`, values), width)),
    matrix({
      x: 20,
      y: TOP,
      data: vector,
      cell: [80 / vector.shape[1], 176 / vector.shape[0]],
      limit: Math.min(extent(vectors) * 0.7, 4 * typical(vectors)),
      bare: true,
    }),
    arrow(108, TOP + 88, 190, TOP + 88),
    text(148, TOP + 74, "· Eᵀ", "middle bold"),
    text(148, TOP + 103, `${values.d_model}×${data.vocabulary}`, "middle shape"),
    text(400, TOP - 10, "logit", "end bold small"),
    text(424, TOP - 10, t("probability"), "bold small"),
    sampled && text(576, TOP - 10, t("chance"), "bold small"),
    candidates.map(candidate),
    text(400, bottom + 12, t("all_others"), "end muted small"),
    text(566, bottom + 12, percent(rest), "end number muted"),
    line(742, 96, 742, TOP + 8 * PITCH + 20, "rule"),
    guesses.map(guess),
    kept("k", 962),
    kept("v", 1034),
  );
  return [
    h(
      "div.controls",
      player("step", now + 1, count, 900, t),
      h("span.muted", t(isForceable(data) ? "hint" : `hint_${data.chooser}`)),
      undoButton(data, t),
    ),
    picture,
  ];
}
