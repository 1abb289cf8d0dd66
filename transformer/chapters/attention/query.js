// One query reads the keys: scores, weights, weighted values and their sum.

import { go } from "../../web/address/link.js";
import { availableWidth } from "../../web/draw/available_width.js";
import { h } from "../../web/draw/dom.js";
import { arrowKeys, box, drawing, line, meter, sideCurve, stage, text } from "../../web/draw/draw.js";
import { headline } from "../../web/draw/large.js";
import { legend, strip } from "../../web/draw/matrix.js";
import { clamp, extent, fixed, percent, sum, Tensor } from "../../web/draw/numbers.js";
import { aboutOthers, axesOf, strongest, widened } from "../../web/draw/others.js";
import { indexOf, label, placeOf, spelled, widest } from "../../web/draw/tokens.js";
import { tabulateMatrix, tabulateTokens, tabulateVectors } from "../../web/save/save_picture.js";
import { scaling, weighted } from "./arithmetic.js";
import { narrowQuery } from "./query_narrow.js";

const TOP = 122;

/** The chosen query: the learner's, moved into range, or else the one that the server suggests. */
export const chosenQuery = (queries, data, state) => indexOf(queries, state.query, data.opening);

/** That key has a value for each query, but no k. */
function forQuery(head, row) {
  if (!head.others) return head;
  const [keys, d_k] = head.v.shape;
  const v = new Tensor(
    [keys + 1, d_k],
    Float32Array.from([...head.v.values, ...head.others.v.at(row).values]),
  );
  return { ...widened(head), v };
}

export default function query(head, state, t, read) {
  const { queries, keys } = axesOf(head, t, { glossed: state.gloss === 1 });
  const row = chosenQuery(queries, head, state);
  const data = forQuery(head, row);
  const { q, k, v, scores, scaled, mask, weights, heads, kind } = data;
  const about = aboutOthers(keys.slice(0, k.shape[0]), t);
  const choose = (index) => go({ query: placeOf(queries, index) });
  const { width, narrow } = availableWidth();
  const picture = { label: t("picture"), site: { ...read, kind } };
  tabulateQuery(data, keys, row, t);
  if (narrow) {
    const { marks, bottom } = narrowQuery(data, { queries, keys, row, choose }, width, t);
    const said = reading(data, queries, keys, row, t);
    return [
      said && headline(said),
      drawing({ ...picture, width, fits: width, height: bottom }, marks),
      about,
    ];
  }

  const pitch = clamp(310 / Math.max(queries.length, keys.length), 16, 34);
  const y = (index) => TOP + (index + 0.5) * pitch;
  const bottom = TOP + keys.length * pitch;
  const tall = Math.min(pitch - 5, 20);

  const listEnd = Math.max(150, widest(queries) + 22);
  const K = listEnd + Math.max(110, widest(keys) + 50);
  const wide = clamp((1096 - K - 400) / 3, 96, 150);
  const X = { score: K + wide + 62, scaled: K + wide + 130, weight: K + wide + 165, v: K + wide + 362 };
  X.product = X.v + wide + 34;
  const limit = { qk: extent(q, k), v: extent(v) };

  const choices = queries.map((entry, index) =>
    h(
      "g.choice",
      { class: index === row ? "chosen" : "", onclick: () => choose(index), "data-points": entry.name },
      box(1, y(index) - pitch / 2 + 1, listEnd, pitch - 2, "", { rx: 6 }),
      label(listEnd - 10, y(index), entry, "end"),
    ),
  );
  const keyRow = (entry, index) => {
    const [weight, open, at] = [weights.get(row, index), mask.get(row, index), y(index)];
    const product = weighted(v.at(index), weight);
    return h(
      "g.key",
      { "data-points": entry.name },
      box(K - widest(keys) - 14, at - pitch / 2, X.product + wide - K + widest(keys) + 17, pitch, "lane", {
        "data-lit": entry.lit,
        rx: 4,
      }),
      label(K - 8, at, entry, "end"),
      !entry.token.isOthers && [
        strip(K, at - tall / 2, wide, tall, k.at(index), limit.qk, "k"),
        text(X.score, at, fixed(scores.get(row, index)), `end number ${open ? "" : "muted"}`),
      ],
      text(X.scaled, at, open ? fixed(scaled.get(row, index)) : "−∞", "end number"),
      meter(X.weight, at - tall / 2, 120, tall, weight, "positive", open ? "ground" : "masked"),
      text(X.weight + 162, at, open ? fixed(weight, 3) : "0", `end number ${weight > 0.2 ? "bold" : ""}`),
      text(X.v - 17, at, "×", "middle muted"),
      strip(X.v, at - tall / 2, wide, tall, v.at(index), limit.v, "v"),
      text(X.product - 17, at, "=", "middle muted"),
      strip(X.product, at - tall / 2, wide, tall, product, limit.v),
    );
  };

  const height = Math.max(bottom, TOP + queries.length * pitch) + 66;
  const area = (spot, from, to) => box(from, 1, to - from, bottom + 42, "area", { rx: 8, "data-spot": spot });
  const drawn = drawing(
    { ...picture, width: X.product + wide + 4, height },
    area("scores", K - Math.max(60, widest(keys) + 16), X.scaled + 14),
    area("weights", X.weight - 10, X.v - 26),
    area("values", X.v - 10, X.product + wide + 3),
    stage(0, 14, 1, t(kind === "encoder" ? "stage_query" : "stage_query_decoder"), listEnd + 10),
    stage(K - 52, 14, 2, t("stage_score"), wide + 170),
    stage(X.weight, 14, 3, t("stage_weight"), 172),
    stage(X.v, 14, 4, t("stage_value"), 2 * wide + 20),
    h("path.wire.q.strong.moves", { d: `${sideCurve(listEnd, y(row), listEnd + 34, 84)}H${K}` }),
    h(
      "g",
      {
        tabindex: 0,
        role: "application",
        "aria-label": t("choose_query"),
        onkeydown: arrowKeys([row, 0], [queries.length, 1], choose),
      },
      choices,
    ),
    strip(K, 74, wide, 20, q.at(row), limit.qk, "q"),
    text(K + wide + 8, 84, "q", "bold q"),
    text(K + wide / 2, 110, t("keys"), "middle bold k"),
    text(X.score, 110, [h("tspan.q", "q"), "·", h("tspan.k", "k")], "end bold"),
    text(X.scaled, 110, scaling(data, t), `end bold ${data.unscaled && !data.biased ? "warn" : ""}`),
    text(X.weight + 60, 110, "softmax", "middle bold"),
    text(X.v + wide / 2, 110, t("values"), "middle bold v"),
    text(X.product + wide / 2, 110, t("weighted"), "middle bold"),
    keys.map(keyRow),
    line(X.weight, bottom + 5, X.weight + 162, bottom + 5),
    text(X.weight + 162, bottom + 24, `${t("total")} ${fixed(sum(weights.at(row).list), 3)}`, "end number"),
    line(X.product - 20, bottom + 5, X.product + wide, bottom + 5),
    text(
      X.product - 10,
      bottom + 24,
      t(data.silenced ? "silenced" : "result"),
      `end bold ${data.silenced ? "warn" : ""}`,
    ),
    strip(X.product, bottom + 14, wide, 20, heads.at(row), limit.v, "ink"),
    text(0, height - 10, [reading(data, queries, keys, row, t)], "large"),
    legend(X.product, height - 10, { ends: [t("negative"), t("positive")] }),
  );
  return [drawn, about];
}

/** What this row says, in a sentence. */
function reading(data, queries, keys, row, t) {
  const most = strongest(
    data,
    row,
    keys.map(({ token }) => token),
    t,
  );
  if (!Number.isFinite(most.weight)) return "";
  const { token, after } = queries[row];
  const names = { query: spelled(token), next: after && spelled(after), key: spelled(most.token) };
  const says = t(after ? "reading_decoder" : "reading", { ...names, share: percent(most.weight) });
  return `${says} ${most.where}`.trim();
}

function tabulateQuery({ q, k, v, scores, scaled, mask, weights, heads }, keys, row, t) {
  const visible = (all) => all.at(row).list.map((value, key) => (mask.get(row, key) ? value : null));
  tabulateTokens(t("weights"), keys, {
    q·k: scores.at(row),
    [t("scaled")]: visible(scaled),
    [t("weights")]: visible(weights),
  });
  tabulateVectors("q", [
    ["q", q.at(row)],
    [t("output"), heads.at(row)],
  ]);
  tabulateMatrix(t("keys"), k, keys);
  tabulateMatrix(t("values"), v, keys);
}
