// One token in two sentences: its two vectors start as one, and part layer by layer.

import { go } from "../../web/address/link.js";
import { availableWidth } from "../../web/draw/available_width.js";
import { isolated } from "../../web/draw/direction.js";
import { h } from "../../web/draw/dom.js";
import { arrow, box, drawing, line, paragraph, plain, text, textWidth } from "../../web/draw/draw.js";
import { clipped, firstNumbers, headline, word, wrapped } from "../../web/draw/large.js";
import { extent, fixed, range } from "../../web/draw/numbers.js";
import { partName } from "../../web/draw/others.js";
import { isPart, placeOf, spelled } from "../../web/draw/tokens.js";
import { tabulate, tabulateVectors } from "../../web/save/save_picture.js";

const SIDES = ["first", "second"];
const SIGNS = [-1, 1]; // the first sentence is above, and the second below
const FULL_ANGLE = 35; // smaller angles do not fill the picture

export default function context(data, state, t) {
  const { width, narrow } = availableWidth();
  const { readings, angles } = data;
  const upper = sentence(data, 0, 2, { width, narrow }, state, t);
  const middle = (narrow ? narrowMiddle : wideMiddle)(data, upper.bottom + 12, width, t);
  const lower = sentence(data, 1, middle.bottom + 12, { width, narrow }, state, t);
  const table = narrow ? numbersBelow(data, lower.bottom + 26, width, t) : lower;
  const note = paragraph(0, table.bottom + 20, t("angle_about", { d_model: data.d_model }), width);

  const names = stops(data, t).map(({ name }) => name);
  tabulate(t("angle"), () => ({
    columns: ["", t("angle")],
    rows: stops(data, t).map(({ angle }, index) => [names[index], angle]),
  }));
  tabulateVectors(
    t("first_numbers"),
    ["going_in", "coming_out"].flatMap((end) =>
      readings.map((reading, index) => [`${t(end)} ${index + 1}`, reading[end]]),
    ),
  );
  const angle = angles.list.at(-1);
  const values = { word: spelled(readings[0].tokens[readings[0].at]), angle: shown(angle) };
  const finding = angle === 0 ? "stays_same" : data.alone ? "parts_alone" : "parts";
  return [
    Number.isFinite(angle) && headline(t(finding, values), t(data.unshared ? "unshared" : "try", values)),
    drawing(
      {
        width,
        fits: width,
        height: table.bottom + 14 + 15 * note.length,
        label: t("context"),
        spot: "context",
      },
      upper.marks,
      middle.marks,
      lower.marks,
      narrow && table.marks,
      note,
    ),
    isPart(readings[1].tokens) && h("p.muted", t("of_second", { part: partName(readings[1].tokens, t) })),
  ];
}

const shown = (angle) => fixed(angle, angle > 0 && angle < 1 ? 2 : 0);

/** A sentence, and beside or under it what the model wrote. */
function sentence({ readings, choices }, index, top, { width, narrow }, state, t) {
  const { tokens, at, output } = readings[index];
  const { places, bottom, right } = wrapped(tokens, 1, top, width - 2, { glossed: state.gloss === 1 });
  const chips = tokens.map((token, place) =>
    word(token, places[place], {
      name: `${index ? "o" : "s"}${place}`,
      chosen: place === at,
      style: SIDES[index],
      choose: index === 0 && choices.includes(place) && (() => go({ token: placeOf(tokens, place) })),
    }),
  );
  const wrote = `${narrow ? "→" : t("writes")} ${isolated(output.replace(/\s+/g, " "))}`;
  const beside = right + 30 + textWidth(wrote, 17) < width;
  const said = beside
    ? text(right + 24, places.at(-1).y, plain(wrote), `big ${SIDES[index]}`)
    : text(2, bottom + 14, plain(clipped(wrote, width - 4, 15)), `large ${SIDES[index]}`);
  return { marks: [chips, output && said], bottom: bottom + (output && !beside ? 24 : 0) };
}

/** The embedding, the input if positions are added to it, and each layer. */
function stops({ angles, adds_positions }, t) {
  const [embedding, input, ...layers] = angles.list;
  return [
    { angle: embedding, name: t("going_in"), tick: "" },
    ...(adds_positions ? [{ angle: input, name: t("plus_position"), tick: t("plus_position") }] : []),
    ...layers.map((angle, n) => ({
      angle,
      name: t("layer_number", { layer: n + 1 }),
      tick: (n + 1) % Math.ceil(layers.length / 6) ? "" : String(n + 1),
    })),
  ];
}

/** Two paths from one point, as far apart at each stop as the two vectors are. */
function fork(data, [left, right], y, reach, t) {
  const all = stops(data, t);
  const scale = reach / Math.max(FULL_ANGLE, extent(data.angles));
  const lead = data.adds_positions ? 0.6 : 0; // "+ position" needs more room than a number
  const x = (index) => left + ((right - left) * (index + (index > 1 ? lead : 0))) / (all.length - 1 + lead);
  const gap = (index) => scale * (Number.isFinite(all[index].angle) ? all[index].angle : 0);
  const path = (sign) => range(all.length).map((index) => `${x(index)} ${y + sign * gap(index)}`);
  const last = all.length - 1;
  const dot = (side, sign) => (stop, index) =>
    h("circle.moves", {
      class: Number.isFinite(stop.angle) ? side : "no-number",
      cx: x(index),
      cy: y + sign * gap(index),
      r: index === last ? 8 : all.length > 14 ? 2.5 : 5,
      "data-tip": `${stop.name}: ${shown(stop.angle)}°`,
    });
  const apart = t("apart", { angle: shown(all[last].angle) });
  const marks = [
    all.map(({ tick }, index) => tick && text(x(index), y + reach + 22, tick, "middle muted")),
    h("path.gap.moves", { d: `M${path(-1).join("L")}L${path(1).reverse().join("L")}z` }),
    SIDES.map((side, index) => [
      h("path.wire.thick.moves", { class: side, d: `M${path(SIGNS[index]).join("L")}` }),
      all.map(dot(side, SIGNS[index])),
    ]),
    h("circle.badge", { cx: left, cy: y, r: 8 }),
    text(right - 6, gap(last) > 30 ? y : y - 48, apart, "end huge bold"),
  ];
  return { marks, ends: SIGNS.map((sign) => y + sign * gap(last)) };
}

const layersTitle = ({ stack, angles }, t) => t(`through_${stack}`, { count: angles.shape[0] - 2 });

const numbers = (data, end, index, x, y, more) =>
  firstNumbers(x, y, data.readings[index][end].list, {
    limit: extent(...data.readings.map((reading) => reading[end])),
    ...more,
  });

/** The word that the decoder wrote while it looked at this token. */
const written = ({ readings }, index, x, y, width, size) =>
  readings[index].written && [
    arrow(x, y, x + 22, y),
    text(x + 28, y, plain(clipped(readings[index].written, width - 34, size)), `bold ${SIDES[index]}`, {
      style: `font-size:${size}px`,
    }),
  ];

const outTitle = ({ angles }, t) => t(angles.list.at(-1) === 0 ? "out_same" : "out_different");

function wideMiddle(data, top, width, t) {
  const cell = width < 1000 ? 42 : 54;
  const span = 4 * cell + 18;
  const y = top + 132;
  const [left, right] = [span + 70, width - span - (data.readings.some((one) => one.written) ? 190 : 60)];
  const { marks, ends } = fork(data, [left, right], y, 72, t);
  const rows = SIDES.map((side, index) => {
    const [going, coming] = [y + SIGNS[index] * 22, y + SIGNS[index] * 60];
    return [
      h("circle", { class: side, cx: 20, cy: going, r: 6 }),
      numbers(data, "going_in", index, 32, going, { cell }),
      line(span + 36, going, left, y, `wire ${side}`),
      line(right, ends[index], right + 26, coming, `wire moves ${side}`),
      numbers(data, "coming_out", index, right + 28, coming, { cell }),
      written(data, index, right + span + 34, coming, width - right - span - 40, 22),
    ];
  });
  const titles = [
    text(14, top + 24, t("in_same"), "big bold"),
    text(
      (left + right) / 2,
      top + 24,
      layersTitle(data, t),
      `middle ${width < 1000 ? "small" : "big"} muted`,
    ),
    text(right + 28, top + 24, outTitle(data, t), "big bold"),
  ];
  return { marks: [box(0, top, width, 244, "zone", { rx: 14 }), titles, rows, marks], bottom: top + 244 };
}

function narrowMiddle(data, top, width, t) {
  const marks = [
    box(0, top, width, 176, "zone", { rx: 12 }),
    text(10, top + 16, layersTitle(data, t), "muted"),
    fork(data, [18, width - 18], top + 90, 50, t).marks,
  ];
  return { marks, bottom: top + 176 };
}

function numbersBelow(data, top, width, t) {
  const marks = [t("in_same"), outTitle(data, t)].map((title, part) => [
    text(0, top + 96 * part, title, "large bold"),
    SIDES.map((side, index) => {
      const y = top + 96 * part + 28 + 32 * index;
      return [
        h("circle", { class: side, cx: 6, cy: y, r: 6 }),
        numbers(data, part ? "coming_out" : "going_in", index, 16, y, { cell: 44, tall: 28 }),
        part > 0 && written(data, index, 212, y, width - 212, 16),
      ];
    }),
  ]);
  return { marks, bottom: top + 170 };
}
