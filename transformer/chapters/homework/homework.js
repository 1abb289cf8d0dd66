// The Homework page: the list, a student's sheet, or the teacher's results.

import { linkTo } from "../../web/address/link.js";
import { h } from "../../web/draw/dom.js";
import { problemOf } from "../../web/requests/api.js";
import { open, shown, troubles } from "./requests.js";
import { results } from "./results.js";
import { setting } from "./setting.js";
import { sheet } from "./sheet.js";

const to = (homework, marks) => linkTo({ homework, marks: marks ? 1 : null }, { page: "homework" });

function list({ list: all, teacher, offer }, t) {
  const row = ({ name, title, stage }) =>
    h("li", h("a.bold.about", to(name, teacher), title), h("span.muted", t(`stage_${stage}`)));
  return [h("ul.rows", all.map(row)), teacher ? setting(offer, t) : !all.length && h("p", t("none"))];
}

export default function homework(_, _state, t, { homework: name, marks, lang }) {
  const [route, screen] = !name ? ["homework", list] : marks ? ["results", results] : ["sheet", sheet];
  open(route, name, lang);
  const trouble = problemOf(troubles.page ?? {}, t);
  return h(
    "div.stacked.homework",
    name &&
      h(
        "div.controls",
        h("a", to(null), t("all")),
        (marks || shown?.teacher) && h("a", to(name, !marks), t(marks ? "as_student" : "results")),
      ),
    h("p.warn", { role: "alert" }, trouble),
    shown ? screen(shown, t) : !trouble && h("p.muted", t("waiting")),
  );
}
