// The pencil example: its query and keys as arrows to drag, above the same numbers as matrices.

import { go, preview } from "../../web/address/link.js";
import { availableWidth } from "../../web/draw/available_width.js";
import { h } from "../../web/draw/dom.js";
import { box, drawing, line, meter, paragraph, text } from "../../web/draw/draw.js";
import { headline, pointer, word, wrapped } from "../../web/draw/large.js";
import { clamp, extent, fixed, percent, range, sum } from "../../web/draw/numbers.js";
import { apartFromTheRun, tabulateTokens } from "../../web/save/save_picture.js";
import matrices from "./matrices.js";
import { chosenQuery } from "./query.js";

const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const KEYS = 6; // where K begins among the 18 cells

let held = null; // while an arrow is dragged, { pencil } once it has moved

export default function pencil(data, state, t, read) {
  apartFromTheRun();
  const { width, narrow } = availableWidth();
  const row = chosenQuery(data.tokens.source, data, state);
  const cells = range(18).map((index) => state.pencil.split(";")[index] ?? "");
  const known = [...data.q.values, ...data.k.values];
  // A cell that the server has not read yet, as during a drag, is a plain decimal or waits for it.
  const numbers = known.map((value, index) => {
    const typed = Number(cells[index]);
    return cells[index] !== data.typed[index] && Math.abs(typed) <= 1e9 ? typed : value;
  });
  const size = narrow ? Math.min(width, 340) : 320;
  const left = narrow ? (width - size) / 2 : 0;
  const sums = results(data, state.pencil === read.pencil ? null : numbers, row);
  const table = scores(
    data,
    sums,
    row,
    narrow ? [0, size + 12, width] : [size + 40, 6, width - size - 40],
    t,
  );
  return [
    headline(t("arrows_say"), t("arrows_try")),
    drawing(
      { width, fits: width, height: Math.max(size, table.bottom), label: t("arrows"), spot: "arrows" },
      plane(data, cells, numbers, row, left, size, t),
      table.marks,
    ),
    matrices(data, state, t, read),
  ];
}

/** The chosen row as the server worked it out, or the same from `numbers` until it has. */
function results(data, numbers, row) {
  const open = data.mask.at(row).list;
  if (!numbers) {
    const [dots, scaled, weights] = [data.scores, data.scaled, data.weights].map((all) => all.at(row).list);
    return { open, dots, scaled, weights };
  }
  const dots = range(3).map((key) =>
    sum([0, 1].map((i) => numbers[2 * row + i] * numbers[KEYS + 2 * key + i])),
  );
  const scaled = dots.map((dot) => (data.unscaled ? dot : dot / Math.SQRT2));
  const most = Math.max(...scaled.filter((_, key) => open[key]));
  const powers = scaled.map((score, key) => (open[key] ? Math.exp(score - most) : 0));
  return { open, dots, scaled, weights: powers.map((power) => power / sum(powers)) };
}

function plane(data, cells, numbers, row, left, size, t) {
  const reach = Math.max(3, Math.ceil(extent(data.q, data.k)));
  const nudge = 10 ** Math.floor(Math.log10(reach / 3)) / 10;
  const [unit, cx, cy] = [(size / 2 - 26) / reach, left + size / 2, size / 2];
  const moved = (first, point) => {
    const tidy = (value) => Number((Math.round(clamp(value, -reach, reach) / nudge) * nudge).toPrecision(6));
    return { pencil: cells.toSpliced(first, 2, ...point.map(tidy)).join(";") };
  };
  const handle = (first, name, colour, radius) => {
    const [a, b] = numbers.slice(first, first + 2);
    const [x, y] = [cx + unit * clamp(a, -reach, reach), cy - unit * clamp(b, -reach, reach)];
    const drop = () => {
      if (held?.pencil) go(held);
      held = null;
    };
    const events = {
      onpointerdown(event) {
        event.currentTarget.setPointerCapture(event.pointerId);
        held = {};
      },
      onpointermove(event) {
        if (!held) return;
        const toPicture = event.currentTarget.ownerSVGElement.getScreenCTM().inverse();
        const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(toPicture);
        held = moved(first, [(at.x - cx) / unit, (cy - at.y) / unit]);
        preview(held);
      },
      onlostpointercapture: drop,
      ontouchstart: (event) => event.preventDefault(), // or the page scrolls instead
      onkeydown(event) {
        const [dx, dy] = MOVES[event.key] ?? [];
        if (dx === undefined) return;
        event.preventDefault();
        const stride = nudge * (event.shiftKey ? 5 : 1);
        go(moved(first, [a + dx * stride, b + dy * stride]));
      },
    };
    const label = t("arrow", { name: name.replace("_", " "), x: fixed(a, 1), y: fixed(b, 1) });
    const marks = {
      class: colour,
      tabindex: 0,
      role: "application",
      "aria-label": label,
      "data-arrow": name,
    };
    const below = colour === "q" ? 28 : -28; // so that a query on a key leaves both names legible
    return {
      drawn: [
        pointer(cx, cy, x, y, colour),
        text(x, clamp(y + below, 9, size - 11), name, `middle big bold ${colour}`),
      ],
      grip: h("circle.handle", { cx: x, cy: y, r: radius, ...marks, ...events }),
    };
  };
  const names = data.tokens.source.map((token) => token.text);
  const arrows = [
    ...names.map((name, key) => handle(KEYS + 2 * key, `k_${name}`, "k", 18)),
    handle(2 * row, `q_${names[row]}`, "q", 11),
  ];
  const grid = range(7).map((index) => {
    const [offset, end, style] = [
      ((index - 3) * reach * unit) / 3,
      reach * unit,
      index === 3 ? "wire" : "rule",
    ];
    return [
      line(cx + offset, cy - end, cx + offset, cy + end, style),
      line(cx - end, cy + offset, cx + end, cy + offset, style),
    ];
  });
  return [
    box(left, 0, size, size, "zone", { rx: 14 }),
    grid,
    text(left + 8, size - 12, t("reach", { reach: fixed(reach, 0) }), "muted small"),
    arrows.map(({ drawn }) => drawn),
    arrows.map(({ grip }) => grip),
  ];
}

function scores({ tokens, unscaled }, { open, dots, scaled, weights }, row, [left, top, width], t) {
  const { places } = wrapped(tokens.source, left + 96, top, width - 96);
  const [dot, divided, bar] = [0.28, 0.47, 0.52].map((share) => left + share * Math.min(width, 600));
  const y = (key) => top + 108 + 48 * key;
  const large = width < 400 ? "big" : "huge";
  const entry = ({ text: name }, key) => [
    text(left, y(key), `k_${name}`, `${large} bold k`),
    text(dot, y(key), fixed(dots[key]), `end number ${large}`),
    text(divided, y(key), open[key] ? fixed(scaled[key]) : "−∞", `end number muted ${large}`),
    meter(
      bar,
      y(key) - 14,
      left + width - bar - 72,
      28,
      weights[key],
      "positive",
      open[key] ? "ground" : "masked",
    ),
    text(left + width - 2, y(key), percent(weights[key]), `end number bold weight ${large}`),
  ];
  const visible = weights.map((weight, key) => (open[key] ? weight : null));
  tabulateTokens(t("weights"), tokens.source, { q·k: dots, [t("weights")]: visible });
  const about = paragraph(left, top + 250, t("arrows_keys"), width * 0.9, "muted");
  const marks = [
    text(left, top + 18, t("who_asks"), "big"),
    tokens.source.map((token, index) =>
      word(token, places[index], {
        chosen: index === row,
        choose: () => go({ query: index + 1 }),
        style: "asks",
      }),
    ),
    text(dot, top + 68, [h("tspan.q", "q"), "·", h("tspan.k", "k")], "end large bold"),
    text(divided, top + 68, unscaled ? t("unscaled") : "÷ √2", "end large bold"),
    text(bar, top + 68, t("after_softmax"), "large bold"),
    tokens.source.map(entry),
    about,
  ];
  return { marks, bottom: top + 250 + 15 * about.length };
}
