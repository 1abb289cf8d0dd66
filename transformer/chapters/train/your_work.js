// This browser's own models and uploads: open, name, download or delete one, or bring a file back.

import { go, linkTo, preview } from "../../web/address/link.js";
import { button, filePicker } from "../../web/controls/widgets.js";
import { h } from "../../web/draw/dom.js";
import { apiUrl, post, problemOf, upload } from "../../web/requests/api.js";
import { withdrawIfStale } from "../../web/requests/refusals.js";
import { askFirst, askName } from "./dialogs.js";
import { refresh, watchWork, work } from "./work.js";

const last = { problem: "" }; // of the last upload or deletion

export default function yourWork({ megabytes, most, days, opening }, state, t) {
  withdrawIfStale(last, ".your-work", state.lang);
  const send = async ([file]) => {
    const answer = await upload("model", [file], megabytes, t);
    last.problem = problemOf(answer, t);
    await changed();
    if (answer.model) go({ ...opening, model: answer.model });
  };
  const model = ({ name, title, step, bytes }) =>
    row(title, [step !== null && t("at_step", { step }), size(bytes)], { model: name }, t, [
      h("a", linkTo({ ...opening, model: name }, { page: "" }), t("open")),
      h("a", { href: apiUrl("model", { name, lang: state.lang }), download: "" }, t("download")),
    ]);
  const uploaded = ({ kind, title, files, bytes }) => {
    const link = (file, index) =>
      h(
        "a",
        { href: apiUrl("upload", { kind, index }), download: file },
        files.length > 1 ? t("download_file", { file }) : t("download_upload"),
      );
    return row(title, [t(`upload_${kind.split("-")[0]}`), size(bytes)], { kind }, t, files.map(link));
  };
  const [own, tried] = [false, true].map((from) => work.models.filter((one) => one.from_experiment === from));
  const all = tried.map(({ name }) => ["model", name]);
  const trouble = last.problem || work.trouble;
  return h(
    "section.card.your-work",
    watchWork(state),
    h("div.controls.apart", h("h2", t("your_work")), filePicker(t("open_file"), send)),
    trouble && h("p.warn", { role: "alert" }, trouble),
    work.isKnown && !work.models.length && !work.uploads.length && h("p", t("nothing_kept")),
    h("ul", own.map(model), work.uploads.map(uploaded)),
    tried.length > 0 &&
      h(
        "details",
        h("summary", t("from_experiments", { count: tried.length })),
        h("ul", tried.map(model)),
        deleter(t("delete_all"), t("ask_delete_all"), all, t),
      ),
    h("p.muted", t("kept_about", { most, time: t(days === 1 ? "day" : "days", { count: days }) })),
  );
}

const size = (bytes) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`);

async function changed() {
  await refresh();
  dispatchEvent(new Event("lab-work-changed"));
  preview({});
}

/** `what` is the `model` or `kind` that the server knows it by. */
function row(title, facts, what, t, links) {
  const rename = ({ currentTarget }) => askName(currentTarget, what, title, changed, t);
  return h(
    "li",
    h("span.what", h("strong", title), " ", h("span.muted", facts.filter(Boolean).join(" · "))),
    h(
      "span.controls",
      links,
      button(t("rename"), rename, { class: "text" }),
      deleter(t("delete"), t("ask_delete", { name: title }), what, t),
    ),
  );
}

function deleter(label, question, what, t) {
  const remove = async () => {
    last.problem = problemOf(await post("delete", what), t);
    await changed();
  };
  return button(label, ({ currentTarget }) => askFirst(currentTarget, question, remove, t), {
    class: "text",
  });
}
