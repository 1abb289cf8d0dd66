// Two sentences padded into one batch, and the masks of the shorter one.

import { wideOrNarrow } from "../../web/draw/available_width.js";
import { h } from "../../web/draw/dom.js";
import { box, drawing, plain, text, textWidth } from "../../web/draw/draw.js";
import { flow, stack, wordsPiece } from "../../web/draw/flow.js";
import { headroom, legendPiece, matrix, matrixPiece } from "../../web/draw/matrix.js";
import { clamp, percent, range, sum } from "../../web/draw/numbers.js";
import { axesOf, widened } from "../../web/draw/others.js";
import { attentionAxes, countOf, spelled, widest } from "../../web/draw/tokens.js";

export default function padding(data, _state, t, { layer, head }) {
  const { rows, short, masks, leak, stack: kind } = data;
  const { width, narrow } = wideOrNarrow();
  const sides = ["source", "target"].filter((side) => rows[0][side].length);
  const batches = stack(
    sides.map((side) => batch(data, side, width, narrow, t)),
    8,
  );
  const tokens = { ...rows[short], predicted: null };
  const [encoder, decoder] = [
    axesOf({ tokens, kind }, t),
    attentionAxes(tokens, masks.both ? "decoder" : kind),
  ];
  const [read, written] = data.padded;
  const titles = [
    [
      t(read ? "encoder_weights" : "encoder_unpadded", { leak: leak === 0 ? "0" : percent(leak) }),
      `bold ${leak === 0 ? "" : "warn"}`,
    ],
    [t(written ? "decoder_masks" : "decoder_unpadded"), "bold"],
  ];
  const grids = (narrow ? stacked : sideBySide)({ ...data, encoder, decoder, titles, width }, t);
  const foot = flow(
    [wordsPiece(t("axes"), Math.min(width, 830)), legendPiece({ masked: t("masked") })],
    width,
    { lineGap: 4 },
  );
  const { marks, ...size } = stack([batches, grids, foot], 10);
  return [
    !read && !written && h("p.conclusion", t("equal_lengths")),
    drawing({ ...size, fits: width, label: t("picture"), spot: "batch", site: { kind, layer, head } }, marks),
  ];
}

/** A column for each position, with the sentences one under the other. */
function batch({ rows, short }, side, width, narrow, t) {
  const column = (index) => {
    const wide = Math.max(...rows.map((row) => textWidth(spelled(row[side][index])) + 11), 27);
    const cell = (token, row) => {
      const name = row === short ? `${side[0]}${index}` : null;
      return h(
        "g.chip",
        { "data-lit": name, "data-points": name, class: token.padding ? "padding" : "" },
        box(1, 1 + 26 * row, wide, 23, "", { rx: 5 }),
        text(1 + wide / 2, 13 + 26 * row, plain(spelled(token)), "middle"),
      );
    };
    return { marks: rows.map((tokens, row) => cell(tokens[side][index], row)), width: wide, height: 51 };
  };
  const count = rows[0][side].length;
  const title = text(
    0,
    narrow ? 8 : 16,
    [t(`batch_${side}`), h("tspan.shape", ` 2×${countOf(rows[0][side])}`)],
    "bold",
  );
  const columns = flow(range(count).map(column), width - (narrow ? 2 : 132), { gap: 3, lineGap: 10 });
  return flow([{ marks: title, width: narrow ? width : 130, height: 16 }, columns], width, {
    gap: 0,
    lineGap: 4,
  });
}

const maskOf = ({ masks, decoder }, name, t) => ({
  data: masks[name],
  limit: 5,
  mask: masks[name],
  rows: decoder.queries,
  columns: decoder.keys,
  title: t(`mask_${name}`),
  name,
  bare: true,
});

const weightsOf = ({ masks, encoder, ...head }, t) => {
  const { weights, mask } = widened({ ...head, mask: masks.first });
  const [rows, columns] = [encoder.queries, encoder.keys];
  return { data: weights, mask, rows, columns, title: t("weights"), name: "weights", bare: true };
};

/** The two masks are small and unlabelled, and what they make together is large. */
function stacked(data, t) {
  const { masks, decoder, titles, width } = data;
  const title = ([words, style]) => wordsPiece(words, width, style);
  const side = (width - 44) / 2;
  const small = (name, x) =>
    matrix({
      ...maskOf(data, name, t),
      x,
      y: 1,
      cell: [1, 1].map(() => side / decoder.keys.length),
      labels: "",
    });
  const two = () => ({
    marks: [
      small("padding", 1),
      text(width / 2, side / 2, t("and"), "middle bold"),
      small("causal", width - side - 1),
      text(width / 2, side + 32, "=", "middle huge"),
    ],
    width,
    height: side + 40,
  });
  const pieces = [title(titles[0]), matrixPiece({ ...weightsOf(data, t), width, most: [26, 22] })];
  if (masks.both)
    pieces.push(title(titles[1]), two(), matrixPiece({ ...maskOf(data, "both", t), width, most: [26, 22] }));
  return stack(pieces, 6);
}

function sideBySide(data, t) {
  const { masks, encoder, decoder, titles } = data;
  const margins = [encoder, decoder].map(({ queries }) => widest(queries) + 12);
  const size = clamp(
    Math.min(
      (1100 - sum(margins) - 170) / (encoder.keys.length + (masks.both ? 3 * decoder.keys.length : 0)),
      220 / encoder.keys.length,
    ),
    13,
    26,
  );
  const y = 26 + Math.max(headroom(encoder.keys, size), headroom(decoder.keys, size));
  const span = decoder.keys.length * size;
  const first = margins[0] + encoder.keys.length * size + 50 + margins[1];
  const square = { y, cell: [size, size] };
  const three = (masks.both ? ["padding", "causal", "both"] : []).map((name, index) => [
    matrix({
      ...square,
      ...maskOf(data, name, t),
      x: first + index * (span + 44),
      labels: index ? "columns" : "rows columns",
    }),
    index > 0 &&
      text(first + index * (span + 44) - 22, y + span / 2, index === 1 ? t("and") : "=", "middle bold"),
  ]);
  const marks = [
    text(0, 8, ...titles[0]),
    masks.both && text(Math.max(first, 440), 8, ...titles[1]),
    matrix({ ...square, ...weightsOf(data, t), x: margins[0] }),
    three,
  ];
  const bottom = y + Math.max(encoder.keys.length, decoder.keys.length) * size;
  return { marks, width: masks.both ? first + 3 * span + 112 : first, height: bottom + 24 };
}
