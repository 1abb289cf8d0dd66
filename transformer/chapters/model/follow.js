// One token from embedding to prediction: its real vector at every stop.

import { go } from "../../web/address/link.js";
import { player } from "../../web/controls/player.js";
import { wideOrNarrow } from "../../web/draw/available_width.js";
import { h } from "../../web/draw/dom.js";
import { arrowKeys, bars, box, drawing, line, meter, plain, text } from "../../web/draw/draw.js";
import { flow, moved, stack, wordsPiece } from "../../web/draw/flow.js";
import { clipped } from "../../web/draw/large.js";
import { cells } from "../../web/draw/matrix.js";
import { extent, fixed, percent, Tensor, typical } from "../../web/draw/numbers.js";
import { chip, placeOf, spelled, spreadLines } from "../../web/draw/tokens.js";
import { tabulateVectors } from "../../web/save/save_picture.js";
import { about, colourOf, lights, title } from "./stops.js";

const HEADING = 50; // above a line of vectors: its stack's name, its layers and its colours

export default function follow(data, state, t) {
  const { tokens, stops, followed } = data;
  const { width, narrow } = wideOrNarrow();
  const now = Math.min(state.stop || 1, stops.length) - 1;
  const stop = stops[now];

  const row = (side) => {
    const [left, top] = narrow ? [0, 34] : [130, 15];
    const { places, lines } = spreadLines([tokens[side]], left, width - left, { most: 40 });
    const chips = tokens[side].map((token, index) =>
      chip(token, places[index], top + 33 * places[index].line, {
        name: `${side[0]}${index}`,
        chosen: followed[side] === index,
        style: followed[side] === index && stop.side !== side ? "waiting" : "",
        choose: () => go({ side, token: placeOf(tokens[side], index) }),
      }),
    );
    const marks = [text(0, narrow ? 9 : top, t(`row_${side}`), "muted"), chips];
    return { marks, width, height: top + 33 * lines - 18 };
  };
  const rows = stack(["source", "target"].filter((side) => tokens[side].length).map(row), 3);
  tabulateVectors(
    t("picture"),
    stops.map((one) => [title(one, t), one.vector]),
  );
  const { marks, height } = stack(
    [rows, track(data, now, width, narrow, t), detail(stops, now, width, narrow, t)],
    10,
  );
  return [
    h(
      "div.controls",
      { "data-lights": lights(stop) },
      player("stop", now + 1, stops.length, 1000, t),
      h("span.muted", t("hint")),
    ),
    drawing({ width, fits: width, height: height + 2, label: t("picture"), spot: "follow" }, marks),
  ];
}

/** The vector at every stop, in one line; on a phone each stack begins a line, and may need several. */
function track({ tokens, stops, followed }, now, width, narrow, t) {
  const handover = stops.findIndex(({ side }) => side === "target");
  const tall = narrow ? 56 : 112;
  const perLine = Math.min(Math.floor(width / 15), Math.max(handover, stops.length - Math.max(handover, 0)));
  const pitch = narrow ? (width - 2) / perLine : (width - 4 - (handover > 0 ? 22 : 0)) / stops.length;
  const place = (index) => {
    const isLater = handover > 0 && index >= handover;
    if (!narrow) return [2 + index * pitch + (isLater ? 22 : 0), HEADING];
    const at = isLater ? index - handover + Math.ceil(handover / perLine) * perLine : index;
    return [3 + (at % perLine) * pitch, HEADING + Math.floor(at / perLine) * (HEADING + tall + 8)];
  };
  const choose = (_, index) => go({ stop: index + 1 });
  const column = ({ vector, layer }, index) => {
    const upright = new Tensor([vector.shape[0], 1], vector.values);
    const [x, y] = place(index);
    const opens = layer && layer !== stops[index - 1].layer;
    return h(
      "g.stop",
      {
        class: index > now ? "ahead" : "",
        onclick: () => choose(0, index),
        "data-tip": title(stops[index], t),
      },
      opens &&
        text(x, y - 24, pitch < 24 || narrow ? String(layer) : t("layer_number", { layer }), "muted tiny"),
      box(x, y - 14, pitch - 4, 10, `kind ${colourOf(stops[index])}`, { rx: 3 }),
      cells({
        x,
        y,
        data: upright,
        cell: [pitch - 4, tall / vector.shape[0]],
        limit: Math.min(extent(vector), 5 * typical(vector)),
        merged: true,
      }),
      box(x, y, pitch - 4, tall, "outline touch"),
    );
  };
  const name = (from, side) => {
    const [x, y] = place(from);
    return text(
      x,
      y - 42,
      plain(t(`through_${side}`, { token: spelled(tokens[side][followed[side]]) })),
      "bold",
    );
  };
  const [x, y] = place(now);
  const marks = [
    handover !== 0 && name(0, "source"),
    handover >= 0 && name(handover, "target"),
    h(
      "g",
      {
        tabindex: 0,
        role: "application",
        "aria-label": t("choose_stop"),
        onkeydown: arrowKeys([0, now], [1, stops.length], choose),
      },
      stops.map(column),
    ),
    box(x - 2, y - 17, pitch, tall + 19, "cursor accent moves", { rx: 4 }),
    !narrow && line(x + pitch / 2 - 2, y + tall + 2, x + pitch / 2 - 2, y + tall + 22, "wire winner moves"),
  ];
  return { marks, width, height: place(stops.length - 1)[1] + tall + (narrow ? 2 : 12) };
}

/** The chosen stop: what happens there, its vector over the one before, and its list of tokens. */
function detail(stops, now, width, narrow, t) {
  const stop = stops[now];
  const wide = narrow ? width - 24 : 740;
  const before = stop.similarity !== null && stops[now - 1].vector;
  const limit = extent(stop.vector, before || stop.vector);
  const slot = wide / stop.vector.shape[0];
  const dash = (value, i) =>
    Number.isFinite(value) ? `M${i * slot} ${46 - (46 * value) / limit}h${slot * 0.8}` : "";
  const vector = [
    bars(0, 0, wide, 92, stop.vector.values, limit),
    before && h("path.was", { d: before.list.map(dash).join("") }),
  ];
  const scale = [
    t(stop.top ? "top_numbers" : "numbers", { count: stop.vector.shape[0], limit: fixed(limit) }),
    stop.similarity === null ? "" : t("similarity", { value: fixed(stop.similarity) }),
  ];
  const told = wordsPiece(about(stops, now, t), wide, "small");
  const main = stack(
    [
      wordsPiece(title(stop, t), wide, "bold large"),
      { ...told, height: Math.max(told.height, 31) },
      { marks: vector, width: wide, height: 92 },
      wordsPiece(scale.join(" "), narrow ? wide : 800),
    ],
    6,
  );
  const entry = ({ token, value }, index) => [
    text(100, 38 + 25 * index, plain(clipped(spelled(token), 100, 13)), "end"),
    meter(110, 31 + 25 * index, 110, 14, value),
    text(266, 38 + 25 * index, percent(value), "end number"),
  ];
  const listed = stop.list.length > 0 && {
    marks: [text(0, 10, t(`list_${stop.lists}`), "bold small"), stop.list.map(entry)],
    width: 266,
    height: 24 + 25 * stop.list.length,
  };
  const inside = flow([main, listed], width - 24, { gap: 4, lineGap: 8 });
  const height = inside.height + 22;
  return {
    marks: [box(1, 0, width - 2, height, "zone", { rx: 10 }), moved(12, 12, inside.marks)],
    width,
    height,
  };
}
