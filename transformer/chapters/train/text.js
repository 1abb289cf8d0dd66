// A learner's own plain text: handing it over, and seeing how it was read.

import { button } from "../../web/controls/widgets.js";
import { h } from "../../web/draw/dom.js";
import { upload } from "../../web/requests/api.js";
import { readings, sources, whileReading } from "./upload.js";

const job = readings.text;

export default function text({ megabytes }, state, t) {
  const read = job.progress?.status === "done" && job.frames[0];
  const send = (files) => job.act(upload("text", files, megabytes, t));
  const [choose, about, paste] = t("text_sources", { megabytes });
  return h(
    "section.card.corpus",
    job.watch(),
    sources(send, { choose, about, paste }, t),
    whileReading(job, state, t),
    read && [
      h(
        "div.controls.tight",
        h("strong", { role: "status" }, t("text_read", { ...read, count: read.count.toLocaleString("en") })),
        button(t("forget_text"), job.leave),
      ),
      h("p", read.notes?.[state.lang]?.join(" ")),
      h("p.muted", read.opening),
    ],
  );
}
