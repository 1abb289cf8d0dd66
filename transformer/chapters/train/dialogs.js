// Asking before something is stopped or deleted, and asking for a name.

import { showDialog } from "../../web/controls/dialog.js";
import { button } from "../../web/controls/widgets.js";
import { h } from "../../web/draw/dom.js";
import { post, problemOf } from "../../web/requests/api.js";

const close = () => document.querySelector("dialog[open]")?.close();

/** `words` are a title, an explanation and the label of the button that does it. */
export function askFirst(opener, [title, about, label], action, t) {
  const agree = () => {
    close();
    action();
  };
  const agreement = h("div.controls", button(label, agree, { class: "primary" }));
  showDialog(opener, title, t("cancel"), h("p", about), agreement);
}

/** `what` is a `model` or a `kind`, as the server's `rename` takes them. */
export function askName(opener, what, name, done, t, problem = "") {
  const onsubmit = async (event) => {
    event.preventDefault();
    const to = event.target.elements[0].value;
    const refusal = problemOf(await post("rename", { ...what, to }), t);
    if (refusal) return askName(opener, what, to, done, t, refusal);
    close();
    done();
  };
  const box = h("input.wide", { value: name, maxlength: 60, "aria-label": t("name"), autofocus: "" });
  showDialog(
    opener,
    t("rename"),
    t("cancel"),
    h("form.controls.tight", { onsubmit }, box, h("button.primary", t("save_name"))),
    problem && h("p.warn", { role: "alert" }, problem),
  );
  document.querySelector("dialog[open] input").select();
}
