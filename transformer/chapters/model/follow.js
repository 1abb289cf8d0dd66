// One token from embedding to prediction: its real vector at every stop.

import { go } from "../../web/address/link.js";
import { player } from "../../web/controls/player.js";
import { h } from "../../web/draw/dom.js";
import { arrowKeys, bars, box, drawing, line, meter, paragraph, plain, text } from "../../web/draw/draw.js";
import { cells } from "../../web/draw/matrix.js";
import { extent, fixed, percent, Tensor, typical } from "../../web/draw/numbers.js";
import { chip, spelled, spread } from "../../web/draw/tokens.js";
import { tabulateVectors } from "../../web/save/save_picture.js";
import { about, colourOf, lights, title } from "./stops.js";

const [TRACK, TALL, DETAIL] = [128, 112, 276];

export default function follow({ tokens, stops, followed }, state, t) {
  const now = Math.min(state.stop || 1, stops.length) - 1;
  const stop = stops[now];

  const row = (side, y) => {
    const { places, right } = spread(tokens[side], 130, 970, { most: 40 });
    const chips = tokens[side].map((token, index) =>
      chip(token, places[index], y, {
        name: `${side[0]}${index}`,
        chosen: followed[side] === index,
        style: followed[side] === index && stop.side !== side ? "waiting" : "",
        choose: () => go({ side, token: index + 1 }),
      }),
    );
    return { right, marks: [text(0, y, t(`row_${side}`), "muted"), chips] };
  };
  const rows = ["source", "target"]
    .filter((side) => tokens[side].length)
    .map((side, i) => row(side, 20 + 33 * i));

  const handover = stops.findIndex(({ side }) => side === "target");
  const pitch = (1096 - (handover > 0 ? 22 : 0)) / stops.length;
  const x = (index) => 2 + index * pitch + (handover > 0 && index >= handover ? 22 : 0);
  const choose = (_, index) => go({ stop: index + 1 });
  const column = ({ vector, layer }, index) => {
    const upright = new Tensor([vector.shape[0], 1], vector.values);
    const opens = layer && layer !== stops[index - 1].layer;
    return h(
      "g.stop",
      {
        class: index > now ? "ahead" : "",
        onclick: () => choose(0, index),
        "data-tip": title(stops[index], t),
      },
      opens &&
        text(x(index), TRACK - 24, pitch < 24 ? String(layer) : t("layer_number", { layer }), "muted tiny"),
      box(x(index), TRACK - 14, pitch - 4, 10, `kind ${colourOf(stops[index])}`, { rx: 3 }),
      cells({
        x: x(index),
        y: TRACK,
        data: upright,
        cell: [pitch - 4, TALL / vector.shape[0]],
        limit: Math.min(extent(vector), 5 * typical(vector)),
        merged: true,
      }),
      box(x(index), TRACK, pitch - 4, TALL, "outline touch"),
    );
  };
  const stack = (from, side) => {
    const words = t(`through_${side}`, { token: spelled(tokens[side][followed[side]]) });
    return text(x(from), TRACK - 42, plain(words), "bold");
  };

  const listed = stop.list.map(({ token, value }, index) => {
    const y = DETAIL + 52 + 25 * index;
    return [
      text(900, y, plain(spelled(token)), "end"),
      meter(910, y - 7, 120, 14, value),
      text(1082, y, percent(value), "end number"),
    ];
  });
  const before = stop.similarity !== null && stops[now - 1].vector;
  const limit = extent(stop.vector, before || stop.vector);
  const slot = 740 / stop.vector.shape[0];
  tabulateVectors(
    t("picture"),
    stops.map((one) => [title(one, t), one.vector]),
  );
  const picture = drawing(
    {
      width: Math.max(...rows.map(({ right }) => right)),
      height: DETAIL + 184,
      label: t("picture"),
      spot: "follow",
    },
    rows.map(({ marks }) => marks),
    handover !== 0 && stack(0, "source"),
    handover >= 0 && stack(handover, "target"),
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
    box(x(now) - 2, TRACK - 17, pitch, TALL + 19, "cursor accent moves", { rx: 4 }),
    line(x(now) + pitch / 2 - 2, TRACK + TALL + 2, x(now) + pitch / 2 - 2, DETAIL - 14, "wire winner moves"),
    box(1, DETAIL - 14, 1098, 196, "zone", { rx: 10 }),
    text(16, DETAIL + 6, title(stop, t), "bold large"),
    paragraph(16, DETAIL + 30, about(stops, now, t), 730, "small"),
    bars(16, DETAIL + 62, 740, 92, stop.vector.values, limit),
    before &&
      h("path.was", {
        d: before.list
          .map((value, i) =>
            !Number.isFinite(value)
              ? ""
              : `M${16 + i * slot} ${DETAIL + 108 - (46 * value) / limit}h${slot * 0.8}`,
          )
          .join(""),
      }),
    text(
      16,
      DETAIL + 168,
      [
        t(stop.top ? "top_numbers" : "numbers", { count: stop.vector.shape[0], limit: fixed(limit) }),
        " ",
        stop.similarity !== null && t("similarity", { value: fixed(stop.similarity) }),
      ],
      "muted small",
    ),
    stop.list.length > 0 && text(800, DETAIL + 24, t(`list_${stop.lists}`), "bold small"),
    listed,
  );
  return [
    h(
      "div.controls",
      { "data-lights": lights(stop) },
      player("stop", now + 1, stops.length, 1000, t),
      h("span.muted", t("hint")),
    ),
    picture,
  ];
}
