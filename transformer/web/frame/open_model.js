// The dialog that opens a model by its hub name or from a folder, and takes one off the menu.

import { go, query } from "../address/link.js";
import { closeDialog, showDialog } from "../controls/dialog.js";
import { button } from "../controls/widgets.js";
import { h } from "../draw/dom.js";
import { ask, post, problemOf } from "../requests/api.js";
import { polling } from "../requests/polling.js";

const SHOWN = "dialog[open] .open-model";

let menu; // what the model menu last told `keepUp`
let [typed, problem, listed] = ["", "", []];
let work = null; // while a model is being opened; it has a `name` if that takes a download
let awaited = ""; // the model to go to, once the server has put it in the menu

/**
 * The menu calls this as it draws, with `t`, `has(name)`, `open(name)`, the open `model`, and the
 * hub's model that the link asks for if it is `missing`. Fetching that one still takes a click.
 */
export function keepUp(newest) {
  menu = newest;
  if (!awaited || !menu.has(awaited)) return;
  setTimeout(menu.open, 0, awaited);
  awaited = "";
}

/** Whoever has closed the dialog is busy with something else, and only finds it in the menu. */
function end({ model, problem: cause }) {
  [work, problem] = [null, cause ?? ""];
  if (!model) return redraw();
  typed = "";
  if (!document.querySelector(SHOWN)) return go({});
  closeDialog();
  // A link that asked for this very model now opens whole, with its layer, head and switches.
  if ([menu.missing, query().get("model")].includes(model)) return location.reload();
  awaited = model;
  go({});
}

const download = polling({
  ask: () => (work?.name ? ask("downloads", {}) : {}),
  take(answer) {
    if (!work?.name) return;
    const now = answer.downloads?.[work.name];
    if (!answer.lost && (!now || now.over)) return end(now ?? {});
    work = { ...work, ...now };
    problem = problemOf(now ?? answer, menu.t);
    redraw();
  },
  pause: () => (work?.name ? 300 : 60_000),
});

async function submit(event) {
  event.preventDefault();
  if (work) return;
  [work, problem] = [{}, ""];
  redraw();
  const answer = await post("open-model", {}, JSON.stringify(typed));
  if (!answer.download) return end({ ...answer, problem: problemOf(answer, menu.t) });
  work = { name: answer.download };
  download.now();
}

async function cancel() {
  const { name } = work;
  work = {};
  redraw();
  end({ problem: problemOf(await post("cancel-download", { name }), menu.t) });
}

async function list() {
  const answer = await ask("listed-models", {});
  listed = answer.listed ?? [];
  problem ||= problemOf(answer, menu.t);
  redraw();
}

async function remove(name) {
  problem = problemOf(await post("unlist-model", { name }), menu.t);
  go(name === menu.model && !problem ? { model: null, text: null } : {});
  await list();
}

function progress({ name, megabytes, total }, t) {
  const isLarge = total >= 1 && megabytes < total;
  return h(
    "div.controls",
    isLarge && h("progress", { max: total, value: megabytes, "aria-label": name }),
    h("span", isLarge ? `${Math.round(megabytes)} / ${Math.round(total)} MB` : t("model_opening")),
    name && button(t("model_cancel"), cancel),
  );
}

const row = ({ name, folder, opens }, t) =>
  h(
    "li",
    h("span.about", folder ?? name, !opens && h("span.warn", ` · ${t("model_missing")}`)),
    button(t("model_remove"), () => remove(name), { "aria-label": `${t("model_remove")}: ${name}` }),
  );

function draw() {
  const { t } = menu;
  const box = {
    value: typed,
    "aria-label": t("model_box"),
    placeholder: "google/flan-t5-small",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    oninput(event) {
      typed = event.target.value;
    },
  };
  showDialog(
    document.querySelector('[aria-controls="lab-models"]'),
    t("model_dialog"),
    t("close"),
    h(
      "form.open-model",
      { onsubmit: submit },
      h("p", t("model_box")),
      h(
        "div.controls.tight",
        h("input.wide", box),
        h("button.primary", { disabled: work && "" }, t("model_open")),
      ),
      work && progress(work, t),
      problem ? h("p.warn", { role: "alert" }, problem) : h("p.muted", t("model_about")),
    ),
    listed.length > 0 && [
      h("h3", t("model_list")),
      h("p.muted", t("model_list_about")),
      h(
        "ul.rows",
        listed.map((one) => row(one, t)),
      ),
    ],
  );
}

const redraw = () => document.querySelector(SHOWN) && draw();

export async function askForModel() {
  if (!work) [typed, problem] = [menu.missing || typed, ""];
  draw();
  document.querySelector(`${SHOWN} input`).focus();
  const [{ downloads = {} }] = await Promise.all([ask("downloads", {}), list()]);
  const name = Object.keys(downloads).find((one) => !downloads[one].over);
  if (work || !name) return;
  [work, typed] = [{ name }, typed || name]; // it was begun before a reload, or in another tab
  download.now();
}
