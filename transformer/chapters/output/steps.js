// Decoding, a step at a time: vector, logits, probabilities, each layer's guess and the cache.

import { go } from "../../web/address/link.js";
import { wideOrNarrow } from "../../web/draw/available_width.js";
import { h } from "../../web/draw/dom.js";
import { arrow, box, downCurve, drawing, meter, pressable, text } from "../../web/draw/draw.js";
import { flow, moved, stack } from "../../web/draw/flow.js";
import { clipped } from "../../web/draw/large.js";
import { cells, matrix } from "../../web/draw/matrix.js";
import { extent, fixed, percent, Tensor, typical } from "../../web/draw/numbers.js";
import { stagePiece } from "../../web/draw/stage_table.js";
import { axis, chip, described, placeOf, spelled, spreadLines } from "../../web/draw/tokens.js";
import { tabulateMatrix, tabulateTokens, tabulateVectors } from "../../web/save/save_picture.js";
import { force, isForceable, stepOf, stepPlayer, tabulateCandidates, undoButton } from "./candidates.js";
import { guessColumn } from "./guesses.js";

const PITCH = 27;

export default function steps(data, state, t) {
  const { tokens, vectors, cache, sampled, forced, prompt, earlier } = data;
  const count = data.steps.length;
  const now = stepOf(data, state);
  const [{ candidates, rest }, guesses] = [data.steps[now], data.guesses[now]];
  const fed = prompt + now; // the position that makes this step's choice
  const glossed = state.gloss === 1;

  const written = [tokens.target[0], ...tokens.predicted];
  const { width, narrow } = wideOrNarrow();
  const { places, lines } = spreadLines([written], 0, width, { glossed, most: 50 });
  const leading = glossed ? 60 : 34;
  const chips = written.map((token, index) =>
    chip(token, places[index], 32 + leading * places[index].line, {
      name: `t${index - 1}`,
      glossed,
      chosen: index === fed + 1,
      style:
        index > fed + 1
          ? "future"
          : forced.includes(earlier + index - prompt)
            ? "forced"
            : prompt && index > prompt
              ? "written"
              : "",
      choose: index > prompt && (() => go({ step: earlier + index - prompt })),
    }),
  );

  // Where a candidate's name and its logit end, and where its bars begin.
  const [name, logits, first] = narrow
    ? [sampled ? 84 : 120, sampled ? 130 : 176, sampled ? 140 : 190]
    : [144, 204, 228];
  const span = narrow ? (width - first) / (sampled ? 2 : 1) : 152;
  const candidate = ({ token, id, logit, probability, chance, taken }, index) => {
    const y = 20 + (index + 0.5) * PITCH;
    const bar = (x, value, style) => [
      meter(x, y - 8, span - 56, 16, value, style),
      text(x + span - 10, y, value === 0 ? "0" : percent(value), "end number"),
    ];
    return h(
      "g.choice",
      {
        ...(isForceable(data) &&
          pressable(() => force(state, earlier + now, id), t("force", { token: spelled(token) }))),
        class: taken ? "taken" : "",
        "data-tip": described(token),
      },
      box(0, y - PITCH / 2 + 1, first + span * (sampled ? 2 : 1) - 2, PITCH - 2, "", { rx: 6 }),
      text(
        name,
        y,
        [
          clipped(spelled(token), name - 4, 13),
          glossed && !narrow && token.gloss && h("tspan.gloss", ` ${token.gloss}`),
        ],
        `end ${taken ? "bold" : ""}`,
      ),
      text(logits, y, fixed(logit), "end number"),
      bar(first, probability, "positive"),
      sampled && bar(first + span, chance, "after"),
    );
  };
  // Of a deep model's layers, evenly spaced ones are shown, and always the last.
  const stride = Math.ceil(guesses.length / 15);
  const layerPitch = Math.min(PITCH, (8.6 * PITCH) / Math.ceil(guesses.length / stride));

  const vector = vectors.at(now).folded(16);
  const kept = (name, x) => {
    const all = cache[name];
    const data = new Tensor([fed + 1, all.shape[1]], all.values.subarray(0, (fed + 1) * all.shape[1]));
    const tall = Math.min(16, 190 / (prompt + count));
    tabulateMatrix(name.toUpperCase(), data, axis(tokens.target, "t"));
    return [
      cells({ x, y: 20, data, cell: [60 / all.shape[1], tall], limit: extent(all) * 0.7, merged: true }),
      box(x, 20, 60, (fed + 1) * tall, `outline ${name} moves`),
      box(x, 20 + fed * tall, 60, tall, "cursor moves"),
      text(
        x + 30,
        8,
        `${name.toUpperCase()} ${placeOf(tokens.target, fed)}×${all.shape[1]}`,
        `middle bold small ${name}`,
      ),
    ];
  };
  const bottom = 20 + candidates.length * PITCH;
  const values = { d_model: vectors.shape[1], vocabulary: data.vocabulary.toLocaleString("en") };
  tabulateCandidates(candidates, sampled, t);
  tabulateTokens(
    t("stage_layers")[0],
    guesses.map(({ token }) => token),
    { [t("probability")]: guesses.map((one) => one.probability) },
  );
  tabulateVectors(t("stage_vector", values)[0], [["x", vectors.at(now)]]);

  const heading = (number, words, wide) => stagePiece(number, t(`stage_${words}`, values), wide);
  /** Side by side, the parts' headings take the same height. */
  const part = (headings, marks, wide, height, spot) => {
    const above = flow(headings, wide, { gap: 18, lineGap: 4 });
    const whole = stack([narrow ? above : { ...above, height: 76 }, { marks, width: wide, height }], 4);
    const area =
      spot &&
      box(narrow ? 0 : -6, -5, wide + (narrow ? 0 : 6), whole.height + 8, "area", {
        rx: 8,
        "data-spot": spot,
      });
    return { ...whole, marks: [area, whole.marks] };
  };
  const tall = narrow ? 96 : 176;
  const ofVector = part(
    [heading(1, "vector", narrow ? width : 176)],
    [
      matrix({
        x: 20,
        y: narrow ? 0 : 20,
        data: vector,
        cell: [80 / vector.shape[1], tall / vector.shape[0]],
        limit: Math.min(extent(vectors) * 0.7, 4 * typical(vectors)),
        bare: true,
      }),
      moved(
        108,
        narrow ? 48 : 108,
        arrow(0, 0, 78, 0),
        text(40, -14, "· Eᵀ", "middle bold"),
        text(40, 15, `${values.d_model}×${data.vocabulary}`, "middle shape"),
      ),
    ],
    narrow ? width : 182,
    tall + (narrow ? 0 : 20),
  );
  const ofCandidates = part(
    [heading(2, "logits", narrow ? width : 210), heading(3, "softmax", narrow ? width : 300)],
    [
      text(logits, 10, "logit", "end bold small"),
      text(first, 10, t("probability"), "bold small"),
      sampled && text(narrow ? width : first + span, 10, t("chance"), `bold small ${narrow ? "end" : ""}`),
      candidates.map(candidate),
      text(logits, bottom + 12, t("all_others"), "end muted small"),
      text(first + span - 10, bottom + 12, percent(rest), "end number muted"),
    ],
    narrow ? width : 548,
    bottom + 22,
    "candidates",
  );
  const ofLayers = flow(
    [
      part(
        [heading(4, "layers", narrow ? width - 156 : 180)],
        guessColumn(guesses, layerPitch, stride, t),
        narrow ? width - 156 : 184,
        22 + layerPitch * Math.ceil(guesses.length / stride),
      ),
      part(
        [heading(5, "cache", 138)],
        [kept("k", 2), kept("v", 74)],
        138,
        22 + Math.min(16 * (prompt + count), 190),
      ),
    ],
    Math.max(width, 342),
  );
  const area = box(narrow ? 0 : -6, -5, ofLayers.width + (narrow ? 0 : 8), ofLayers.height + 8, "area", {
    rx: 8,
    "data-spot": "layers",
  });
  const parts = flow([ofVector, ofCandidates, { ...ofLayers, marks: [area, ofLayers.marks] }], width, {
    gap: 14,
  });
  const top = leading * (lines - 1) + (narrow ? (glossed ? 76 : 62) : 96);
  const wire = (...ends) => h("path.wire.arrow.moves", { d: downCurve(...ends) });
  const picture = drawing(
    { width, fits: width, height: top + parts.height + 6, label: t("picture") },
    lines === 1 &&
      !narrow && [
        wire(places[fed].x, glossed ? 64 : 47, 60, 92),
        wire(500, 92, places[fed + 1].x, glossed ? 66 : 49),
      ],
    chips,
    moved(0, top, parts.marks),
  );
  return [
    h(
      "div.controls",
      stepPlayer(data, now, 900, t),
      h("span.muted", t(isForceable(data) ? "hint" : `hint_${data.chooser}`)),
      undoButton(data, t),
    ),
    picture,
  ];
}
