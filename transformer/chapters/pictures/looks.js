// One patch, and where each head of a layer makes it look: the image is dark, and lit by attention.

import { go } from "../../web/address/link.js";
import { availableWidth } from "../../web/draw/available_width.js";
import { h } from "../../web/draw/dom.js";
import { arrowKeys, box, drawing, pressable, text } from "../../web/draw/draw.js";
import { flow, moved, stack, wordsPiece } from "../../web/draw/flow.js";
import { headline } from "../../web/draw/large.js";
import { clamp, percent, range, sum } from "../../web/draw/numbers.js";
import { credit, PatchGrid, shortLabel, TITLE } from "./patch_grid.js";

const [DARK, CLEAR] = [0.4, 6]; // weights, as multiples of an even share. All heads have this scale.
const SHADES = 16;
const BRIGHTEST = 10; // patches, whose share the headline gives

const shadeOf = (times) =>
  Math.round(SHADES * (1 - clamp(Math.log(times / DARK) / Math.log(CLEAR / DARK), 0, 1)));

/** A dark veil lifts as attention grows, and a glow comes on, so that a black patch can be bright. */
const shaded = (shade, shape) => [
  shape("veil", { "fill-opacity": ((0.8 * shade) / SHADES).toFixed(3) }),
  shape("glow", { "fill-opacity": (0.42 * (1 - shade / SHADES) ** 2).toFixed(3) }),
];

/** The patches of one shade share their shapes. `weights` start with the one on [CLS], which is not in the image. */
function veil(grid, weights) {
  const shades = weights.list.map((weight) => shadeOf(weight * weights.values.length));
  const having = (shade) => range(grid.count + 1).filter((at) => at && Object.is(shades[at], shade));
  return h(
    "g.cells",
    range(SHADES + 1).map((shade) => shaded(shade, (...look) => grid.cover(having(shade), ...look))),
    grid.cover(having(Number.NaN), "no-number"),
  );
}

function key(tokens, t) {
  const [low, high] = [DARK, CLEAR].map((times) => percent(Math.min(1, times / tokens)));
  const marks = h(
    "g.legend",
    text(0, 8, `≤ ${low}`, "muted small"),
    box(46, 3, 5 * (SHADES + 1), 10, "unveiled"),
    range(SHADES + 1).map((step) =>
      shaded(SHADES - step, (...look) => box(46 + 5 * step, 3, 5, 10, ...look)),
    ),
    text(137, 8, `≥ ${high}  ${t("of_attention")}`, "muted small"),
  );
  return { marks, width: 290, height: 16 };
}

/** The tokens in the order that the model reads them: the first, those near the chosen one, the last. */
function sentence(data, patch, width, t) {
  const [SIDE, CLS] = [30, 52];
  const grid = new PatchGrid(data, SIDE * Math.max(...data.grid));
  const room = Math.min(grid.count, Math.floor((width - CLS - 6) / (SIDE + 3)), 17);
  const first = clamp(patch - Math.floor(room / 2), 1, grid.count - room + 1);
  const slots = range(room).map((at) => first + at);
  if (first > 1) slots.splice(0, 2, 1, 0); // 0 stands for those that are left out
  if (slots.at(-1) < grid.count) slots.splice(-2, 2, 0, grid.count);
  const token = (one, at) => {
    const x = CLS + 6 + at * (SIDE + 3);
    if (!one) return text(x + SIDE / 2, SIDE / 2, "…", "middle muted");
    return h(
      "g.in-sentence",
      { onclick: () => go({ patch: one }) },
      grid.cutOut(data.image, one, x, 0),
      one === patch && box(x, 0, grid.wide, grid.tall, "chosen-patch"),
      text(x + SIDE / 2, SIDE + 10, String(one), `middle tiny ${one === patch ? "bold" : "muted"}`),
    );
  };
  const cls = h(
    "g.chip",
    { ...pressable(() => go({ patch: 0 }), t("cls_about"), !patch), class: patch ? "" : "chosen" },
    box(1, 0, CLS - 1, SIDE, "", { rx: 6 }),
    text(CLS / 2, SIDE / 2, "[CLS]", "middle"),
  );
  const onkeydown = arrowKeys([0, patch], [1, grid.count + 1], (_, to) => go({ patch: to }));
  const byKeys = { role: "application", tabindex: 0, "aria-label": t("by_arrows"), onkeydown };
  const wide = Math.min(width, CLS + 6 + 17 * (SIDE + 3));
  const row = { marks: [cls, h("g", byKeys, slots.map(token))], width: wide, height: SIDE + 18 };
  return stack([wordsPiece(t("as_sentence", { count: grid.count }), wide, "bold"), row], 5);
}

function everyHead(data, head, patch, width, t) {
  const [heads] = data.weights.shape;
  const columns = Math.max(4, Math.ceil(Math.sqrt(heads)));
  const grid = new PatchGrid(data, (width - 8 * (columns - 1)) / columns);
  const pitch = grid.height + 21;
  const tile = (at) =>
    moved(
      (at % columns) * ((width + 8) / columns),
      TITLE + Math.floor(at / columns) * pitch,
      h(
        "g",
        { "data-head": at + 1, ...pressable(() => go({ vit_head: at + 1 }), null, at + 1 === head) },
        grid.photo(data.image),
        veil(grid, data.weights.at(at)),
        grid.outline(patch, "thin"),
        at + 1 === head && box(0, 0, grid.width, grid.height, "cursor accent"),
        text(grid.width / 2, grid.height + 10, t("head_number", { head: at + 1 }), "middle small"),
      ),
    );
  const marks = [text(0, 8, t("every_head"), "bold"), range(heads).map(tile)];
  return { marks, width, height: TITLE + Math.ceil(heads / columns) * pitch };
}

export default function looks(data, state, t, read) {
  const { width: whole, narrow } = availableWidth();
  const width = whole - 4; // for outlines at the edge
  const grid = new PatchGrid(data, narrow ? Math.min(width, 420) : (width - 32) * 0.31);
  const [head, layer, weights] = [state.vit_head, read.vit_layer, data.weights.at(state.vit_head - 1)];
  const credited = credit(data, state, t, read.patch ? t("from_patch", grid.named(read.patch)) : "[CLS]");
  const chooser = grid.surface({
    label: `${state.patch ? t("from_patch", grid.named(state.patch)) : "[CLS]"}. ${t("by_arrows")}`,
    patch: state.patch,
    move: (patch) => go({ patch }),
  });
  const panel = (title, over) =>
    grid.piece(title, grid.photo(data.image), over, grid.outline(state.patch), chooser);
  const looking = panel(t("where_it_looks", { layer, head }), veil(grid, weights));
  const heads = everyHead(data, head, read.patch, narrow ? width : width - 32 - 2 * grid.width, t);
  const answer =
    data.answer && t("answer", { label: shortLabel(data.answer.label), chance: percent(data.answer.chance) });
  const notes = stack(
    [
      key(grid.count + 1, t),
      wordsPiece(t("on_cls", { share: percent(weights.at(0)) }), narrow ? width : heads.width),
      answer && wordsPiece(answer, narrow ? width : heads.width, "bold"),
    ],
    5,
  );
  const tokens = sentence(data, state.patch, narrow ? width : 2 * grid.width + 16, t);
  const all = narrow
    ? stack([looking, notes, tokens, heads], 10)
    : flow(
        [
          stack([flow([panel(t("choose_patch"), grid.cuts()), looking], width), tokens], 10),
          stack([heads, notes], 4),
        ],
        width,
      );

  const most = Math.min(BRIGHTEST, Math.ceil(grid.count / 4));
  const brightest = weights.list
    .slice(1)
    .sort((a, b) => b - a)
    .slice(0, most);
  const said = { most, count: grid.count, share: percent(sum(brightest)) };
  const lists = range(data.weights.shape[0]).map((at) => [
    t("head_number", { head: at + 1 }),
    data.weights.at(at),
  ]);
  grid.tabulate(t("weights"), Object.fromEntries(lists), true);
  const frame = { width: whole, fits: whole, height: all.height + 2, label: t("picture") };
  return [
    headline(t(read.patch ? "says" : "says_cls", said), t("try")),
    drawing({ ...frame, site: { layer, head } }, moved(2, 0, all.marks)),
    credited,
  ];
}
