// From text to translation in one drawing: tokens, ids, embeddings, encoder, decoder.

import { go } from "../../web/address/link.js";
import { availableWidth } from "../../web/draw/available_width.js";
import { isolated } from "../../web/draw/direction.js";
import { h } from "../../web/draw/dom.js";
import { box, downCurve, drawing, line, meter, stage, text, thread } from "../../web/draw/draw.js";
import { cells, legend } from "../../web/draw/matrix.js";
import { extent, fixed, percent, typical } from "../../web/draw/numbers.js";
import { othersTook } from "../../web/draw/others.js";
import {
  axis,
  chip,
  described,
  indexOf,
  placeOf,
  spelled,
  spread,
  spreadRows,
} from "../../web/draw/tokens.js";
import { tabulateMatrix, tabulateTokens } from "../../web/save/save_picture.js";
import { narrowFlow } from "./flow_narrow.js";

const [LEFT, FITS] = [196, 900];
const Y = {
  tokens: 34,
  ids: 84,
  embedding: 104,
  encoder: 166,
  memory: 218,
  decoder: 274,
  output: 402,
  sure: 444,
};
const TILE = [32, 48];

export default function start(data, state, t) {
  const { tokens, ids, embedding, memory, mixing, looks, confidence, pools } = data;
  const glossed = state.gloss === 1;
  // With one stack, each output stands under the position that it comes from.
  const rows = looks || !confidence ? [tokens.source] : [tokens.source, tokens.predicted];
  const top = spreadRows(rows, LEFT, FITS - LEFT, { glossed, least: 34 });
  const bottom = looks ? spread(tokens.predicted, LEFT, Math.max(FITS, top.right) - LEFT, { glossed }) : top;
  const width = Math.max(FITS, top.right, bottom.right);
  const chosen = indexOf(tokens.source, state.token, data.opening);

  const limits = new Map(
    [embedding, memory].map((vectors) => [vectors, Math.min(extent(vectors) * 0.7, 4 * typical(vectors))]),
  );
  const tile = (vectors, index, x, y) => {
    const folded = vectors.at(index).folded(16);
    const cell = [TILE[0] / folded.shape[1], TILE[1] / folded.shape[0]];
    const tip = `${vectors
      .at(index)
      .list.slice(0, 6)
      .map((v) => fixed(v))
      .join(", ")}, …`;
    const marks = { "data-lit": `s${index}`, "data-points": `s${index}`, "data-tip": tip };
    return [
      cells({ x, y, data: folded, cell, limit: limits.get(vectors), merged: true }),
      box(x, y, ...TILE, "outline touch", marks),
    ];
  };
  const column = (token, index) => {
    const { x } = top.places[index];
    const choose = () => go({ token: placeOf(tokens.source, index) });
    return [
      line(x, Y.ids + 9, x, Y.encoder, "wire", { "data-lit": `s${index}` }),
      chip(token, top.places[index], Y.tokens, {
        name: `s${index}`,
        glossed,
        chosen: index === chosen,
        choose,
      }),
      text(x, Y.ids, String(ids[index]), "middle number token", {
        "data-lit": `s${index}`,
        "data-points": `s${index}`,
      }),
      tile(embedding, index, x - TILE[0] / 2, Y.embedding),
      tile(memory, index, x - TILE[0] / 2, Y.memory),
    ];
  };
  const threads = (weights, from, y1, y2, side, widest) =>
    from.flatMap((place, query) =>
      weights.at(query).list.map((weight, key) => {
        const d = downCurve(top.places[key].x, y1, place.x, y2);
        return (
          !(weight <= (pools && side === "t" ? 0 : 0.04)) &&
          thread(d, weight, side === "t" ? `t${query} s${key}` : `s${query}`, widest)
        );
      }),
    );
  const written = (token, index) => {
    const [{ x }, sure] = [bottom.places[index], confidence?.at(index)];
    return [
      chip({ ...token, pinyin: "" }, bottom.places[index], Y.output, {
        name: `t${index}`,
        glossed,
        style: "written",
      }),
      !looks && line(x, Y.memory + TILE[1], x, Y.output - 14, "wire arrow"),
      confidence && [
        meter(x - 15, Y.sure, 30, 5, sure),
        text(x, Y.sure + 16, percent(sure), "middle number muted"),
      ],
    ];
  };

  const values = { d_model: embedding.shape[1], layer: data.layer, head: data.head };
  const stages = [
    ["tokens", 14],
    ["ids", 76],
    ["embedding", 122],
    ["encoder", 196],
    ["decoder", 292],
    ["output", 402],
  ];
  const [read, wrote] = [axis(tokens.source, "s"), axis(tokens.predicted, "t")];
  const title = (name) => t(`stage_${name}`, values)[0];
  tabulateTokens(title("ids"), read, { [title("ids")]: ids });
  tabulateMatrix(title("embedding"), embedding, read);
  tabulateMatrix(t("weights"), mixing, read, read);
  tabulateMatrix(title("encoder"), memory, read);
  if (looks) tabulateMatrix(title("decoder"), looks, wrote, read);
  if (confidence) tabulateTokens(title("output"), wrote, { [t("probability")]: confidence });
  const site = looks && !pools && { kind: "cross", layer: data.layer, head: data.head };
  const about = { label: t("picture"), spot: "flow", site };
  const beside = (picture) => [
    h("div.beside", picture, neighbours(data, chosen, t)),
    othersTook([mixing], tokens.source, t, looks && t("site_encoder")),
    looks && othersTook([looks], tokens.source, t, t("site_cross")),
  ];
  const screen = availableWidth();
  if (screen.narrow) {
    const named = stages.map(([name]) => t(`stage_${name}`, values));
    const given = { width: screen.width, chosen, tile, tileWidth: TILE[0], stages: named };
    const { marks, height } = narrowFlow(data, given, t);
    const picture = drawing({ ...about, width: screen.width, fits: screen.width, height }, marks);
    return beside(picture);
  }
  const picture = drawing(
    { ...about, width, height: 500, fits: FITS },
    box(LEFT - 6, Y.encoder, width - LEFT + 6, Y.memory - Y.encoder - 8, "zone", {
      rx: 8,
      "data-spot": "encoder",
    }),
    box(LEFT - 6, Y.decoder, width - LEFT + 6, Y.output - Y.decoder - 22, "zone", {
      rx: 8,
      "data-spot": "decoder",
    }),
    box(LEFT - 6, 1, width - LEFT + 5, Y.encoder - 8, "area", { rx: 8, "data-spot": "tokens" }),
    stages.map(([name, y], index) => stage(0, y, index + 1, t(`stage_${name}`, values), LEFT - 20)),
    threads(mixing, top.places, Y.encoder, Y.memory, "s", 5),
    looks && threads(looks, bottom.places, Y.memory + TILE[1], Y.output - 14, "t"),
    tokens.source.map(column),
    tokens.predicted.map(written),
    legend(LEFT + 70, 488, { ends: [t("negative"), t("positive")] }),
    text(LEFT + 240, 488, t("key_line"), "muted small"),
  );
  return beside(picture);
}

function neighbours({ tokens, near }, chosen, t) {
  const token = tokens.source[chosen];
  const rows = near[chosen].map(({ token: other, similarity }) =>
    h(
      "li",
      h("span", spelled(other), h("span.gloss", ` ${isolated(other.gloss ?? "")}`)),
      h("span.number", fixed(similarity)),
      similarity > 0 && h("span.meter", { style: `width:${100 * Math.min(1, similarity)}%` }),
    ),
  );
  return h(
    "aside.card.neighbours",
    { "data-spot": "neighbours" },
    h("h2", t("near")),
    h("p.subject", described(token)),
    rows.length > 0 ? h("ol", rows) : h("p", t("none_near")),
    h("p.muted", t("near_about")),
  );
}
