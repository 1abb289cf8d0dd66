// The published models: which are here, and a button that says how much fetching one costs.

import { go, linkTo, preview } from "../../web/address/link.js";
import { button } from "../../web/controls/widgets.js";
import { h } from "../../web/draw/dom.js";
import { AT_REST, ask, post, problemOf } from "../../web/requests/api.js";
import { polling } from "../../web/requests/polling.js";

let progress = {}; // of each download, by the model's name
let problem = "";

const looking = polling({
  ask: async () => (await ask("downloads", {})).downloads ?? progress,
  take(downloads) {
    const ended = Object.entries(downloads).some(([name, now]) => now.over && progress[name]?.over === false);
    const isNews = JSON.stringify(downloads) !== JSON.stringify(progress);
    progress = downloads;
    if (ended && document.querySelector('[data-view="downloads"]')) go({});
    else if (isNews) preview({});
  },
  pause: (downloads) => (Object.values(downloads).every(({ over }) => over) ? AT_REST : 500),
  shownBy: '[data-view="downloads"]',
});

async function fetchModel(name, t) {
  const answer = await post("download", { name });
  problem = problemOf(answer, t);
  if (!problem) progress = { ...progress, [name]: { over: false, megabytes: 0 } };
  preview({});
  looking.now();
}

async function cancel(name, t) {
  problem = problemOf(await post("cancel-download", { name }), t);
  preview({});
  looking.now();
}

export default function downloads({ offers, may, opening }, state, t) {
  if (may) looking.start();
  const row = ({ name, repository, megabytes, here }) => {
    const now = progress[name];
    let action = may
      ? button(t("fetch", { megabytes }), () => fetchModel(name, t))
      : h("code", `attention-lab download ${name}`);
    if (here)
      action = h(
        "a",
        linkTo({ ...opening, text: state.text, model: name }, { page: "" }),
        t("open_everywhere"),
      );
    else if (now && !now.over) {
      action = [
        h("progress", { max: megabytes, value: now.megabytes, "aria-label": name }),
        ` ${Math.round(now.megabytes)} / ${megabytes} MB `,
        button(t("cancel"), () => cancel(name, t)),
      ];
    }
    return h(
      "tr",
      { "data-offer": name },
      h("th", { scope: "row" }, repository),
      h("td", t(`offer_${name}`)),
      h("td", action, !here && now?.problem && h("p.warn", { role: "alert" }, now.problem)),
    );
  };
  const table = (some) => h("div.sheet.whole", { tabindex: 0 }, h("table", h("tbody", some.map(row))));
  const further = offers.filter((offer) => offer.is_further);
  return h(
    "section.card",
    h("h2", t("published")),
    table(offers.filter((offer) => !offer.is_further)),
    further.length > 0 && h("details", h("summary", t("further_models")), table(further)),
    h("p", { class: problem ? "warn" : "muted" }, problem || t(may ? "fetch_about" : "teacher_fetches")),
  );
}
