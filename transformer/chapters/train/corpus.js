// A learner's own sentence pairs: handing them over, and seeing how they were read.

import { button, select } from "../../web/controls/widgets.js";
import { h } from "../../web/draw/dom.js";
import { post, upload } from "../../web/requests/api.js";
import { readings, sources, submit, whileReading } from "./upload.js";

const job = readings.corpus;

export default function corpus({ megabytes, paths }, state, t) {
  const send = (files) => job.act(upload("corpus", files, megabytes, t));
  const read = job.progress?.status === "done" && job.frames[0];
  const byPath = h(
    "form.controls.tight",
    { onsubmit: submit((path) => job.act(post("path", { path }))) },
    h("input.wide", { "aria-label": t("path"), placeholder: t("path"), required: "" }),
    h("button", t("read_path")),
  );
  const words = { choose: t("upload"), about: t("upload_about", { megabytes }), paste: t("paste") };
  return h(
    "section.card.corpus",
    job.watch(),
    sources(send, words, t, paths && byPath),
    whileReading(job, state, t),
    read && asRead(read, state, t),
  );
}

function asRead({ count, pairs, notes, columns, chosen: [source, target] }, state, t) {
  const choose = (one, other) => job.act(post("columns", { source: one, target: other }));
  const options = columns.map(({ name, first }, index) => [String(index), `${index + 1}: ${name || first}`]);
  const side = (label, value, action) =>
    h(
      "th",
      h(
        "label.control",
        h("span", label),
        select(options, String(value), (picked) => action(+picked)),
      ),
    );
  const header = h(
    "tr",
    side(t("source"), source, (picked) => choose(picked, picked === target ? source : target)),
    side(t("target"), target, (picked) => choose(picked === source ? target : source, picked)),
  );
  const rows = pairs.slice(0, 3).map((pair) =>
    h(
      "tr",
      pair.map((cell) => h("td", cell)),
    ),
  );
  return h(
    "div.beside.wider",
    h("table.samples", h("thead", header), h("tbody", rows)),
    h(
      "div",
      h(
        "div",
        { role: "status" },
        h("strong", t("pairs_read", { count: count.toLocaleString("en") }), " "),
        notes[state.lang].map((note) => h("span", note, " ")),
      ),
      h(
        "div.controls.tight",
        button(t("swap"), () => choose(target, source)),
        button(t("forget"), job.leave),
      ),
    ),
  );
}
