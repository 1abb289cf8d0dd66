// Steps of equation 1 that several pictures spell out.

import { prose } from "../../web/controls/widgets.js";
import { h } from "../../web/draw/dom.js";
import { fixed, range, sum, Tensor } from "../../web/draw/numbers.js";

/** What happens to a score before softmax. */
export const scaling = ({ biased, unscaled, q }, t) =>
  biased ? t("biased") : unscaled ? t("unscaled") : `÷ √${q.shape[1]}`;

/** One row of V, times its weight. */
export const weighted = (v, weight) =>
  new Tensor(
    v.shape,
    v.values.map((value) => value * weight),
  );

/** One cell, from its query and key to its weight. */
export function arithmetic(data, q, k, row, column, pair, t) {
  const factor = (value, name) => h("span", { class: name }, value < 0 ? `(${fixed(value)})` : fixed(value));
  const term = (i) => [i > 0 && " + ", factor(q.at(i), "q"), "×", factor(k.at(i), "k")];
  const size = q.shape[0];
  const rest =
    size > 4 &&
    ` + ${t("further", {
      count: size - 4,
      total: fixed(
        sum(
          range(size)
            .slice(4)
            .map((i) => q.at(i) * k.at(i)),
        ),
      ),
    })}`;
  const [score, scaled, weight] = [data.scores, data.scaled, data.weights].map((m) => m.get(row, column));
  const open = data.scaled.at(row).list.filter((_, key) => data.mask.get(row, key));
  const power = (value) => ["e", h("sup", fixed(value))];
  const largest = open.toSorted((a, b) => b - a);
  const below = [
    largest.slice(0, 3).map((value, i) => [i > 0 && " + ", power(value)]),
    open.length > 3 && " + …",
  ];
  // A learner's own attention may give another weight than the formula does.
  const due = Math.exp(scaled - largest[0]) / sum(open.map((value) => Math.exp(value - largest[0])));
  const rounding = 5e-4 + 1e-6 * Math.abs(largest[0]);
  const result =
    Math.abs(due - weight) > rounding
      ? [fixed(due, 3), " ", h("strong.warn", t("but_recorded", { weight: fixed(weight, 3) }))]
      : h("strong", fixed(weight, 3));
  const softmax = data.mask.get(row, column)
    ? [power(scaled), " ÷ (", below, ") = ", result]
    : t("masked_cell");
  const divided =
    data.unscaled && !data.biased
      ? t("unscaled")
      : [`${fixed(score)} ${scaling(data, t)} = `, h("strong", fixed(scaled))];
  return h(
    "div.sums",
    { "data-spot": "sums" },
    h("span.name", t("one_cell", pair)),
    h("span", range(Math.min(size, 4)).map(term), rest, " = ", h("strong", fixed(score))),
    h("span.name", prose(t("then"))),
    h("span", divided, h("span.muted", "  →  "), softmax),
  );
}
