// One step of writing: the sentence so far, the candidates for the next token, and the choice.

import { go } from "../../web/address/link.js";
import { availableWidth } from "../../web/draw/available_width.js";
import { h } from "../../web/draw/dom.js";
import { box, drawing, meter, plain, pressable, text, textWidth } from "../../web/draw/draw.js";
import { clipped, headline, word } from "../../web/draw/large.js";
import { clamp, fixed, percent, sum } from "../../web/draw/numbers.js";
import { before, described, spelled } from "../../web/draw/tokens.js";
import { force, isForceable, stepOf, stepPlayer, tabulateCandidates, undoButton } from "./candidates.js";

const PANEL = 56; // the top of the candidates

export default function choice(data, state, t) {
  const { width, narrow } = availableWidth();
  const now = stepOf(data, state);
  const { candidates, rest } = data.steps[now];
  const [pitch, first] = narrow ? [44, PANEL + 54] : [46, PANEL + 62];
  // Where the tokens, their scores and their bars end; and where the bars begin.
  const [name, score, bar, end] = narrow
    ? [width * 0.34, width * 0.51, width * 0.54, width - 56]
    : [width * 0.24, width * 0.35, width * 0.4, width - 190];
  const [size, style] = narrow ? [17, "big"] : [24, "huge"];

  const row = ({ token, id, logit, probability, chance, taken }, index) => {
    const [y, share] = [first + index * pitch, data.sampled ? chance : probability];
    const gloss = state.gloss === 1 && token.gloss;
    return h(
      "g.choice",
      {
        ...(isForceable(data) &&
          pressable(() => force(state, data.earlier + now, id), t("force", { token: spelled(token) }))),
        class: taken ? "taken" : "",
        "data-tip": described(token),
      },
      box(6, y - pitch / 2 + 1, width - 12, pitch - 2, "", { rx: 8 }),
      text(
        name,
        gloss ? y - 6 : y,
        plain(clipped(spelled(token), name - 12, size)),
        `end ${style} ${taken ? "bold" : ""}`,
      ),
      gloss && text(name, y + 14, plain(clipped(gloss, name - 12, 11)), "end gloss"),
      text(score, y, fixed(logit), `end number muted ${narrow ? "" : "big"}`),
      meter(bar, y - 13, end - bar, 26, share, taken ? "positive" : "before"),
      text(
        end + (narrow ? 48 : 76),
        y,
        share === 0 ? "0" : percent(share),
        `end number ${narrow ? "" : style}`,
      ),
      taken &&
        !narrow &&
        text(end + 90, y, t(data.chooser === "given" ? "yours" : "chosen"), "big bold first"),
    );
  };
  const last = first + candidates.length * pitch - 6;
  const others = data.sampled ? Math.max(0, 1 - sum(candidates.map(({ chance }) => chance))) : rest;
  const headers = t(narrow ? "headers_short" : "headers");
  const small = narrow ? "bold small" : "bold large";
  const { chips, pointer } = sentence(data, now, width, narrow ? 17 : 20);
  tabulateCandidates(candidates, data.sampled, t);
  return [
    headline(says(data, now, t), t(isForceable(data) ? "try" : `hint_${data.chooser}`)),
    drawing(
      { width, fits: width, height: last + 22, label: t("picture"), spot: "candidates" },
      box(1, PANEL, width - 2, last + 20 - PANEL, "zone", { rx: 12 }),
      h("path.positive.moves", { d: `M${pointer} ${PANEL - 14}l11 14h-22z` }),
      chips,
      text(name, PANEL + 20, headers[0], `end ${small}`),
      text(score, PANEL + 20, headers[1], `end ${small}`),
      text(bar, PANEL + 20, headers[data.sampled ? 3 : 2], small),
      candidates.map(row),
      text(score, last, t("all_others"), `end muted ${narrow ? "" : "big"}`),
      meter(bar, last - 6, end - bar, 12, others, "before"),
      text(end + (narrow ? 48 : 76), last, percent(others), `end number muted ${narrow ? "" : "big"}`),
    ),
    h("div.controls.under", stepPlayer(data, now, 1200, t), undoButton(data, t)),
  ];
}

/** As many of the tokens as fit on one line, around the one being chosen. */
function sentence({ tokens, prompt, earlier, forced }, now, width, size) {
  const all = [...(prompt || !tokens.source.length ? [tokens.target[0]] : []), ...tokens.predicted];
  const given = all.length - tokens.predicted.length + prompt; // the learner's own tokens
  const at = given + now;
  const needs = all.map((token) => Math.max(size, textWidth(spelled(token), size)) + size * 0.8 + 6);
  const fits = (from, to) => sum(needs.slice(from, to)) <= width - 36;
  let [from, to] = [at, at + 1];
  if (fits(from, to + 1) && fits(Math.max(0, from - 1), to + 1)) to = Math.min(all.length, to + 1);
  while (from > 0 && fits(from - 1, to)) from--;
  while (to < all.length && fits(from, to + 1)) to++;
  const isCut = from > 0 || before(tokens.target) > 0;
  const x = (index) => (isCut ? 18 : 1) + sum(needs.slice(from, index));
  const chips = all.slice(from, to).map((token, offset) => {
    const [index, step] = [from + offset, earlier + from + offset - given + 1];
    const place = { x: x(index) + needs[index] / 2 - 3, y: 20, width: needs[index] - 6, tall: 38, size };
    return word(token, place, {
      chosen: index === at,
      style: index > at ? "future" : forced.includes(step) ? "forced" : step > 0 ? "written" : "",
      choose: step > earlier && (() => go({ step })),
    });
  });
  return {
    chips: [isCut && text(0, 22, "…", "muted"), chips, to < all.length && text(x(to), 22, "…", "muted")],
    pointer: clamp(x(at) + needs[at] / 2 - 3, 22, width - 22),
  };
}

function says({ steps, earlier, sampled, forced, chooser, vocabulary }, now, t) {
  const { candidates } = steps[now];
  const [taken, other] = [true, false].map((wanted) => candidates.find((one) => one.taken === wanted));
  const how = forced.includes(earlier + now + 1)
    ? "forced"
    : chooser !== "model"
      ? "given"
      : sampled
        ? "drawn"
        : "likeliest";
  return t(`says_${how}`, {
    token: spelled(taken.token),
    share: percent(how === "drawn" ? taken.chance : taken.probability),
    other: spelled(other.token),
    other_share: percent(other.probability),
    vocabulary: vocabulary.toLocaleString("en"),
  });
}
