// Self-attention in the learner's own sentence: one token asks, and takes a share from each.

import { go } from "../../web/address/link.js";
import { availableWidth } from "../../web/draw/available_width.js";
import { h } from "../../web/draw/dom.js";
import {
  box,
  downCurve,
  drawing,
  line,
  meter,
  plain,
  text,
  textWidth,
  thread,
  upright,
} from "../../web/draw/draw.js";
import { clipped, headline, step, word, wrapped } from "../../web/draw/large.js";
import { fixed, percent, range, sum } from "../../web/draw/numbers.js";
import { aboutOthers, strongest, widened, withOthers } from "../../web/draw/others.js";
import { placeOf, spelled } from "../../web/draw/tokens.js";
import { tabulateTokens } from "../../web/save/save_picture.js";
import { chosenQuery } from "./query.js";

const LEFT = 232; // the steps' names stand before it

export default function reads(given, state, t, { kind, layer, head }) {
  const { width, narrow } = availableWidth();
  const data = widened(given);
  const { tokens } = data;
  const [row, keys] = [chosenQuery(tokens, data, state), withOthers(tokens, t)];
  const [weights, scores, open] = [data.weights, data.scaled, data.mask].map((all) => all.at(row).list);
  const asked = { ...data, keys, row, weights, scores, open, glossed: state.gloss === 1 };
  // The head is named too, so that the other views and pages go on with it.
  asked.choose = (index) => go({ query: placeOf(tokens, index), kind, layer: state.layer, head: state.head });

  const line = wrapped(keys, LEFT, 8, width - LEFT, { glossed: asked.glossed, least: 44 });
  const fits = !narrow && line.places.every(({ y }) => y === line.places[0].y);
  const { marks, bottom } = fits ? inColumns(asked, line, width, t) : inRows(asked, width, t);
  const visible = (all) => all.map((value, key) => (open[key] ? value : null));
  tabulateTokens(t("weights"), keys, { [t("score")]: visible(scores), [t("weights")]: visible(weights) });
  const most = strongest(data, row, tokens, t);
  const values = { query: spelled(tokens[row]), key: spelled(most.token), share: percent(most.weight) };
  const seen = data.others?.open[row] ?? sum(open);
  const even = seen > 1 && most.weight < 1.5 / seen;
  const finding = data.silenced ? "is_off" : even ? "evenly" : most.index === row ? "itself" : "takes";
  const says = finding === "takes" ? `${t(finding, values)} ${most.where}`.trim() : t(finding, values);
  return [
    Number.isFinite(most.weight) && headline(says, t("try")),
    drawing(
      { width, fits: width, height: bottom, label: t("picture"), spot: "reads", site: { kind, layer, head } },
      marks,
    ),
    aboutOthers(tokens, t),
  ];
}

const queries = ({ tokens, row, choose }, places) =>
  tokens.map((token, index) =>
    word(token, places[index], {
      name: `s${index}`,
      chosen: index === row,
      choose: () => choose(index),
      style: "asks",
    }),
  );

/** A column for each token, with the four steps one under another. */
function inColumns(asked, sentence, width, t) {
  const { keys: tokens, row, weights, scores, open } = asked;
  const spare = Math.min(60, (width - sentence.right - 2) / tokens.length);
  const places = sentence.places.map((place, index) => ({ ...place, x: place.x + spare * (index + 0.5) }));
  const [keys, base] = [150, 322];
  const column = (token, index) => {
    const { x, tall } = places[index];
    const curve = downCurve(places[row].x, sentence.bottom, x, keys - tall / 2);
    return [
      open[index] && thread(curve, weights[index], `s${index} s${row}`, 16),
      word(token, { ...places[index], y: keys, glossed: false }, { name: `s${index}`, style: "offers" }),
      text(x, keys + 36, open[index] ? fixed(scores[index], 1) : "−∞", "middle number big muted"),
      open[index]
        ? upright(x, base, 36, 96, weights[index], "positive", percent(weights[index]), "large bold number")
        : [box(x - 18, base - 12, 36, 12, "masked"), text(x, base - 22, t("hidden"), "middle muted")],
    ];
  };
  const steps = { ask: 18, match: 142, share: 250, blend: 350 };
  const marks = [
    Object.entries(steps).map(([name, y], index) => step(0, y, index + 1, t(`step_${name}`), LEFT - 26)),
    line(LEFT, base, width, base, "rule"),
    tokens.map(column),
    queries(asked, places),
    blend(asked, LEFT, 346, width - LEFT, t),
  ];
  return { marks, bottom: 404 };
}

/** A row for each token: for a phone, or a sentence too long for one line. */
function inRows(asked, width, t) {
  const { keys: tokens, weights, scores, open, glossed } = asked;
  const sentence = wrapped(asked.tokens, 1, 2, width - 2, { glossed });
  const columns = Math.min(Math.floor(width / 260), Math.ceil(tokens.length / 8)) || 1;
  const [deep, wide] = [Math.ceil(tokens.length / columns), (width + 16) / columns];
  const top = sentence.bottom + 20;
  const names = Math.min(104, Math.max(44, ...tokens.map((token) => textWidth(spelled(token), 15) + 8)));
  const entry = (token, index) => {
    const [x, y] = [wide * Math.floor(index / deep), top + 26 * (1 + (index % deep))];
    const track = open[index] ? "ground" : "masked";
    return h(
      "g",
      { "data-points": `s${index}` },
      box(x, y - 13, wide - 16, 26, "lane", { "data-lit": `s${index}`, rx: 4 }),
      text(x + names, y, plain(clipped(spelled(token), names - 6, 15)), "end large"),
      text(x + names + 46, y, open[index] ? fixed(scores[index], 1) : "−∞", "end number muted"),
      meter(x + names + 56, y - 9, wide - names - 122, 18, weights[index], "positive", track),
      text(x + wide - 18, y, percent(weights[index]), "end number large bold"),
    );
  };
  const titles = range(Math.ceil(tokens.length / deep)).map((column) => [
    text(wide * column + names, top, t("key"), "end bold k"),
    text(wide * column + names + 46, top, t("score"), "end bold"),
    text(wide * column + names + 56, top, t("share_of"), "bold"),
  ]);
  const end = top + 26 * deep + 36;
  const marks = [
    queries(asked, sentence.places),
    titles,
    tokens.map(entry),
    text(0, end, t("step_blend")[0], "large bold"),
    blend(asked, 0, end + 14, width, t),
  ];
  return { marks, bottom: end + 58 };
}

/** What the query has read, as one bar that the values share. */
function blend({ keys: tokens, weights, silenced }, left, top, width, t) {
  if (silenced || !weights.every(Number.isFinite)) {
    const said = silenced && text(left + width / 2, top + 20, t("silenced"), "middle large warn");
    return [box(left, top, width, 40, silenced ? "ground" : "no-number", { rx: 6 }), said];
  }
  return tokens.map((token, index) => {
    const [x, wide] = [left + width * sum(weights.slice(0, index)), width * weights[index]];
    const name = [`${percent(weights[index])} ${spelled(token)}`, spelled(token)].find(
      (words) => textWidth(words, 17) + 12 < wide,
    );
    return h(
      "g",
      { "data-points": `s${index}`, "data-tip": `${spelled(token)} ${percent(weights[index])}` },
      box(x, top, wide - 1.5, 40, "value outline moves", { rx: 4, "data-lit": `s${index}` }),
      name && text(x + wide / 2, top + 20, plain(name), "middle big bold"),
    );
  });
}
