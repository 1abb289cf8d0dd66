// A whole class asks for a step's picture at once, so the step's words go ahead of it.
// They are outside the page, which Streamlit empties while it changes.

import { h, patch } from "../draw/dom.js";

let holder;

function clearOnceDrawn() {
  if (holder && document.querySelector('[data-view="notes"][data-current]')) patch(holder, []);
}

export function showArriving({ title, says }) {
  holder ??= document.body.appendChild(Object.assign(document.createElement("div"), { className: "lab" }));
  holder.style.fontFamily = getComputedStyle(document.querySelector(".stApp")).fontFamily;
  patch(holder, [h("p.arriving", h("strong", title), " ", says)]);
  clearOnceDrawn();
}

addEventListener("lab-drawn", clearOnceDrawn);
