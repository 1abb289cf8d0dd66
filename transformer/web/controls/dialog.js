// One modal dialog, for what is too large for a menu: numbers, links, the QR code.

import { h, patch } from "../draw/dom.js";

let dialog;

/** Open it, or redraw it if it is open. It takes on the font of the view that `opener` is in. */
export function showDialog(opener, title, close, ...children) {
  dialog ??= document.body.appendChild(document.createElement("dialog"));
  dialog.className = "lab";
  dialog.ariaLabel = title;
  dialog.onkeydown = (event) => event.stopPropagation(); // keys must not reach the tour or presenter mode
  dialog.onclick = (event) => {
    if (event.target === dialog) dialog.close();
  };
  if (!dialog.open) {
    dialog.style.fontFamily = getComputedStyle(opener).fontFamily;
    dialog.replaceChildren();
  }
  const closer = h("button", { type: "button", onclick: () => dialog.close() }, close);
  patch(dialog, [h("div.inside", h("div.controls.apart", h("h2", title), closer), children)]);
  if (!dialog.open) dialog.showModal();
}

export const isDialogOpen = () => dialog?.open;
export const closeDialog = () => dialog?.close();
