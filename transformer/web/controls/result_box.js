// Where the result of a pencil exercise is typed, on the Questions page and in homework.

import { h } from "../draw/dom.js";

export const toleranceOf = ({ tolerance }, t) => (tolerance ? t("within", { tolerance }) : t("exactly"));

/** The box in which the result of the exercise `title` is typed. */
export const resultBox = (title, t, more) =>
  h("input", {
    "aria-label": `${title}: ${t("result")}`,
    placeholder: t("result"),
    size: 12,
    maxlength: 40,
    ...more,
  });
