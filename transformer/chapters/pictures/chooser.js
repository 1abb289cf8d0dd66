// Which image is shown: an example, or the learner's own, which the address only calls "own".

import { go, openPage, preview, query } from "../../web/address/link.js";
import { button, filePicker } from "../../web/controls/widgets.js";
import { h } from "../../web/draw/dom.js";
import { post, problemOf } from "../../web/requests/api.js";
import { withdrawIfStale } from "../../web/requests/refusals.js";

const sending = { problem: "", isUnderWay: false };
const OUTLASTING = ["view", "vit", "vit_layer", "vit_head", "brush", "shuffle", "places", "seed", "open"];

/** As a move to this same page, so that Back returns to the last image. */
function show(image) {
  const kept = [...query()].filter(([name]) => OUTLASTING.includes(name));
  go({ ...Object.fromEntries(kept), image }, { page: openPage() });
}

async function send(file, { megabytes }, state, t) {
  const page = openPage();
  Object.assign(sending, { problem: "", isUnderWay: true });
  preview({});
  const isTooLarge = file.size > megabytes * 1e6;
  const answer = isTooLarge
    ? { problem: t("file_too_large", { size: (file.size / 1e6).toFixed(1), megabytes }) }
    : await post("own-image", { vit: state.vit }, file);
  Object.assign(sending, { problem: problemOf(answer, t), isUnderWay: false });
  if (sending.problem || page !== openPage()) preview({});
  else if (query().get("image") === "own") go({});
  else show("own");
}

async function remove(t) {
  sending.problem = problemOf(await post("remove-own-image"), t);
  go(!sending.problem && query().get("image") === "own" ? { image: null, patch: null } : {});
}

export default function chooser(data, state, t) {
  withdrawIfStale(sending, '[data-view="chooser"] .controls', data.shown, state.view);
  const option = (name) =>
    button(t(`image_${name}`), () => show(name), { "aria-pressed": name === data.shown });
  const options = [...data.examples, ...(data.has_own ? ["own"] : [])].map(option);
  const label = t(sending.isUnderWay ? "sending" : data.has_own ? "send_another" : "send_own");
  return h(
    "div.stacked",
    { "data-map": JSON.stringify({ design: data.design, credit: state.vit }) },
    h(
      "div.controls.tight",
      h(
        "div.control",
        { role: "group", "aria-label": t("image"), "data-control": "image" },
        h("div.segments", options),
      ),
      filePicker(label, ([file]) => send(file, data, state, t), { accept: "image/*,.heic,.heif" }),
      data.has_own && button(t("remove_own"), () => remove(t), { class: "text" }),
    ),
    sending.problem && h("p.warn", { role: "alert" }, sending.problem),
    data.shown === "own" && h("p.muted", t("own_about", data)),
  );
}
