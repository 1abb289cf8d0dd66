// Pencil exercises: work one out, type the result, and compare with the worked answer.

import { resultBox, toleranceOf } from "../../web/controls/result_box.js";
import { prose } from "../../web/controls/widgets.js";
import { h } from "../../web/draw/dom.js";
import { keep, recall, watch } from "./record.js";
import { readResult } from "./typed_number.js";

function verdict(typed, { answer, tolerance }) {
  const value = readResult(typed, !tolerance);
  if (value === null) return "no_number";
  return Math.abs(value - answer) <= tolerance + 1e-6 ? "correct" : "incorrect";
}

export default function exercises({ exercises: all }, state, t, read) {
  watch(state);
  const card = (exercise) => {
    const { kind, title, question, worked } = exercise;
    const key = `exercise/${read.seed}/${kind}`;
    const { typed, checked } = recall(key);
    const result = checked && verdict(typed, exercise);
    const onsubmit = (event) => {
      event.preventDefault();
      keep(key, { typed: event.target.elements[0].value, checked: true });
    };
    return h(
      "section.card",
      { "data-exercise": kind },
      h("h2", prose(title)),
      h("p", prose(question)),
      h(
        "form.controls.tight",
        { onsubmit },
        resultBox(title, t, {
          value: typed,
          oninput: (event) => keep(key, { typed: event.target.value, checked: false }),
        }),
        h("button", t("check")),
        h("span.muted", toleranceOf(exercise, t)),
        h("strong", { role: "status", class: result === "correct" ? "good" : "warn" }, result && t(result)),
      ),
      worked && h("details", h("summary", t("worked")), h("p", prose(worked))),
    );
  };
  return h("div.pair", all.map(card));
}
