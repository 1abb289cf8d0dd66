// The encoder-decoder, laid out as in Figure 1 of the paper. Each part leads to its chapter.

import { linkTo, preview } from "../address/link.js";
import { h } from "../draw/dom.js";
import { arrow, box, text } from "../draw/draw.js";

const [ENCODER, DECODER, WIDE] = [54, 158, 76];

// A view may light parts of its own, such as the stop of a followed token.
let litByView = null;
// Or it may describe another model, such as one in training: JSON of { design, credit }.
export let described;

function relight() {
  for (const part of document.querySelectorAll(".lab [data-part]")) {
    const lit = litByView ? litByView.includes(part.dataset.part) : part.dataset.own === "true";
    part.classList.toggle("here", lit);
  }
}

addEventListener("lab-drawn", () => {
  litByView = document.querySelector("[data-lights]")?.dataset.lights.split(" ") ?? null;
  relight();
  const before = described;
  described = document.querySelector("[data-map]")?.dataset.map;
  if (described !== before) preview({});
});

/** Which words name the parts that a design may change. */
function namesOf({ norm, norm_kind: normKind, positions, activation, experts, heads, kv_heads: keyHeads }) {
  return {
    norm: norm === "pre" ? `${normKind}_norm` : "norm",
    positions: ["rotary", "relative"].includes(positions) ? positions : "positions",
    decoder: +keyHeads > 0 && +keyHeads < +heads ? "grouped" : "decoder",
    ffn: +experts > 0 ? "experts" : activation.endsWith("glu") ? "gated" : "ffn",
  };
}

/** The two parts above the last stack, of which a model may lack either, and what comes out. */
function topOf({ top }, t) {
  if (!top) return [t("map_linear"), "Softmax", t("map_output")];
  const { kind, pooling, last } = top;
  const pool = pooling && t(`map_pool_${["cls", "max", "lasttoken"].includes(pooling) ? pooling : "mean"}`);
  const lower = { labels: t("map_pool_linear", { pool }), "token labels": t("map_linear"), pooled: pool }[
    kind
  ];
  const out = kind === "labels" && last === "none" ? "score" : kind.replace(" ", "_");
  return [lower, last !== "none" && t(`map_last_${last}`), t(`map_gives_${out}`)];
}

export function map(open, state, t) {
  const { lit, design, credit } = { ...open, ...JSON.parse(described ?? "{}") };
  const [layers, first] = [[design.encoder_layers, design.decoder_layers], design.norm === "pre"];
  const without = ["norm", "positions", "residuals"].filter((name) => ["none", "off"].includes(design[name]));
  const named = (name) => t(`map_${namesOf(design)[name] ?? name}`);
  const lights = lit.map((name) => name.replace("{kind}", state.kind).replace("{sublayer}", state.sublayer));
  // BERT keeps the left half, and a linear map and softmax; GPT-2 the right, less cross-attention.
  const lacks = (name) =>
    without.includes(name.split("-").at(-1)) ||
    (!layers[0] && /^(encoder|cross)/.test(name)) ||
    (!layers[1] && /^(decoder|cross)/.test(name));
  const part = (name, page, changes, ...shapes) =>
    h(
      "a.part",
      {
        ...linkTo(changes, { page }),
        class: lacks(name) ? "dropped" : "",
        "data-part": name,
        "data-own": !lacks(name) && (lights.includes(name) || lights.includes("all")),
      },
      shapes,
    );
  const block = (x, y, height, words, family) => {
    const lines = words.split("\n");
    return [
      box(x - WIDE / 2, y, WIDE, height, family, { rx: 5 }),
      lines.map((content, i) =>
        text(x, y + height / 2 + 12 * (i - (lines.length - 1) / 2), content, "middle"),
      ),
    ];
  };

  /** A sublayer whose box starts at `y`, with its norm above, or `first`, and the residual around it. */
  const sublayer = (kind, x, y, page, changes) => {
    const side = x === ENCODER ? -1 : 1;
    const feedsForward = kind.endsWith("ffn");
    const from = y + (feedsForward ? 35 : first ? 54 : 51);
    const [top, norm] = first ? [y - 21, from - 22] : [y, y - 21];
    const residual = `M${x} ${from}h${side * 45}V${first ? `${y - 28}H${x}` : `${y - 13}h${-side * 7}`}`;
    return [
      h(
        "g",
        { class: lacks(kind) ? "dropped" : "" },
        h("path.wire", { d: residual, class: without.includes("residuals") ? "dropped" : "" }),
        !feedsForward && inputs(kind, x, top + 28),
        first && text(x, y - 28, "⊕", "middle bold"),
      ),
      part(
        kind,
        page,
        changes,
        block(x, top, 28, named(feedsForward ? "ffn" : kind), feedsForward ? "ffn" : "attends"),
      ),
      part(
        `${kind}-norm`,
        "block",
        { sublayer: kind, view: "norm" },
        block(x, norm, 16, named("norm"), "norm"),
      ),
    ];
  };

  const inputs = (kind, x, y) =>
    ["v", "k", "q"].map((name, index) => {
      const at = x + 24 * (index - 1);
      const fromEncoder = kind === "cross" && name !== "q";
      const d = fromEncoder
        ? `M${ENCODER} 200V186H106V${y + 19}H${at}V${y}`
        : `M${x} ${y + 23}v-4H${at}V${y}`;
      return [
        h("path.wire", { d, class: name }),
        text(at + 7, y + 9, name.toUpperCase(), `middle bold ${name}`),
      ];
    });

  const foot = (stack, x) => [
    part(
      `${stack}-positions`,
      "positions",
      {},
      box(x - WIDE / 2, 387, WIDE, 18, "places", { rx: 9 }),
      text(x, 396, `⊕ ${named("positions")}`, "middle"),
    ),
    part(`${stack}-embedding`, "", {}, block(x, 413, 20, t("map_embedding"), "embeds")),
    !lacks(stack) && text(x, 447, t(`map_${stack}_input`), "middle muted"),
  ];

  const top = topOf(design, t);
  const picture = h(
    "svg.map",
    { viewBox: "0 0 212 456", role: "group", "aria-label": t("map") },
    box(4, 204, 93, 175, "stack", { rx: 9 }),
    box(115, 96, 93, 283, "stack", { rx: 9 }),
    part("encoder-stack", "model", {}, text(4, 172, t("map_encoder_stack", { count: layers[0] }), "bold")),
    part(
      "decoder-stack",
      "model",
      {},
      text(110, 104, t("map_decoder_stack", { count: layers[1] }), "end bold"),
    ),
    h("path.wire", { d: `M${ENCODER} 437V200`, class: layers[0] ? "" : "dropped" }),
    h("path.wire", { d: `M${DECODER} 437V263M${DECODER} 212V92`, class: layers[1] ? "" : "dropped" }),
    h("path.wire", {
      d: `M${DECODER} 92V30${layers[0] ? "" : `M${DECODER} 263V212`}${layers[1] ? "" : `M${ENCODER} 200V186H106V92H${DECODER}`}`,
    }),
    arrow(DECODER, 36, DECODER, 20),
    sublayer("encoder", ENCODER, 320, "attention", { kind: "encoder", view: "query" }),
    sublayer("encoder-ffn", ENCODER, 244, "block", { sublayer: "encoder-ffn", view: "ffn" }),
    sublayer("decoder", DECODER, 320, "masks", { kind: "decoder" }),
    sublayer("cross", DECODER, 212, "attention", { kind: "cross", view: "query" }),
    sublayer("decoder-ffn", DECODER, 134, "block", { sublayer: "decoder-ffn", view: "ffn" }),
    foot("encoder", ENCODER),
    foot("decoder", DECODER),
    ["linear", "softmax"].map(
      (name, index) =>
        top[index] && part(name, "output", {}, block(DECODER, 64 - 28 * index, 20, top[index], "outputs")),
    ),
    text(DECODER, 10, top[2], "middle muted"),
  );
  return [picture, credit && h("p.credit", credit)];
}
