// Two sentences padded into one batch, and the masks of the shorter one.

import { h } from "../../web/draw/dom.js";
import { box, drawing, plain, text, textWidth } from "../../web/draw/draw.js";
import { headroom, legend, matrix } from "../../web/draw/matrix.js";
import { clamp, percent, range, sum } from "../../web/draw/numbers.js";
import { attentionAxes, spelled, widest } from "../../web/draw/tokens.js";

export default function padding({ rows, short, masks, weights, leak, stack }, _state, t, { layer, head }) {
  const batch = (side, y) => {
    const widths = range(rows[0][side].length).map((index) =>
      Math.max(...rows.map((row) => textWidth(spelled(row[side][index])) + 14), 30),
    );
    const cell = (token, index, row) => {
      const x = 130 + sum(widths.slice(0, index));
      const name = row === short ? `${side[0]}${index}` : null;
      return h(
        "g.chip",
        { "data-lit": name, "data-points": name, class: token.padding ? "padding" : "" },
        box(x, y + 26 * row, widths[index] - 3, 23, "", { rx: 5 }),
        text(x + widths[index] / 2 - 1.5, y + 26 * row + 12, plain(spelled(token)), "middle"),
      );
    };
    const marks = [
      text(0, y + 15, t(`batch_${side}`), "bold"),
      text(0, y + 34, `2×${widths.length}`, "shape"),
      rows.map((tokens, row) => tokens[side].map((token, index) => cell(token, index, row))),
    ];
    return { marks, right: 130 + sum(widths) };
  };
  const sides = ["source", "target"].filter((side) => rows[0][side].length);
  const batches = sides.map((side, index) => batch(side, 2 + 60 * index));

  const tokens = { ...rows[short], predicted: null };
  const [encoder, decoder] = [stack, masks.both ? "decoder" : stack].map((kind) =>
    attentionAxes(tokens, kind),
  );
  const margins = [encoder, decoder].map(({ queries }) => widest(queries) + 12);
  const size = clamp(
    Math.min(
      (1100 - sum(margins) - 170) / (encoder.keys.length + (masks.both ? 3 * decoder.keys.length : 0)),
      (280 - 30 * sides.length) / encoder.keys.length,
    ),
    13,
    26,
  );
  const top = 20 + 60 * sides.length;
  const y = top + 18 + Math.max(headroom(encoder.keys, size), headroom(decoder.keys, size));
  const span = decoder.keys.length * size;
  const first = margins[0] + encoder.keys.length * size + 50 + margins[1];
  const square = { y, cell: [size, size], bare: true };
  const three = (masks.both ? ["padding", "causal", "both"] : []).map((name, index) => [
    matrix({
      ...square,
      x: first + index * (span + 44),
      data: masks[name],
      limit: 5,
      mask: masks[name],
      rows: decoder.queries,
      columns: decoder.keys,
      labels: index ? "columns" : "rows columns",
      title: t(`mask_${name}`),
      name,
    }),
    index > 0 &&
      text(first + index * (span + 44) - 22, y + span / 2, index === 1 ? t("and") : "=", "middle bold"),
  ]);
  const bottom = y + Math.max(encoder.keys.length, decoder.keys.length) * size;
  const [read, written] = [encoder, decoder].map(({ keys }) => keys.some(({ token }) => token.padding));
  const picture = drawing(
    {
      width: Math.max(masks.both ? first + 3 * span + 112 : first, ...batches.map(({ right }) => right)),
      height: bottom + 54,
      label: t("picture"),
      spot: "batch",
      site: { kind: stack, layer, head },
    },
    batches.map(({ marks }) => marks),
    text(
      0,
      top,
      t(read ? "encoder_weights" : "encoder_unpadded", { leak: leak === 0 ? "0" : percent(leak) }),
      `bold ${leak === 0 ? "" : "warn"}`,
    ),
    masks.both && text(Math.max(first, 440), top, t(written ? "decoder_masks" : "decoder_unpadded"), "bold"),
    matrix({
      ...square,
      x: margins[0],
      data: weights,
      mask: masks.first,
      rows: encoder.queries,
      columns: encoder.keys,
      title: t("weights"),
      name: "weights",
    }),
    three,
    text(0, bottom + 43, t("axes"), "muted small"),
    legend(864, bottom + 43, { masked: t("masked") }),
  );
  return [!read && !written && h("p.conclusion", t("equal_lengths")), picture];
}
