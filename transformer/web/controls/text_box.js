// A box for a parameter that is typed. Each keystroke goes into the address at once, and the box
// is only ever set from the address, so no reply can take a letter back or move the caret.

import { boxText, typed } from "../address/link.js";
import { h } from "../draw/dom.js";

let composing = null; // the box in which an input method is spelling a word
let isTypedOver = false; // the coming input replaces all that the box holds

function noteSelection({ target: box }) {
  const selected = box.selectionEnd - box.selectionStart;
  if (box !== composing) isTypedOver = selected > 0 && selected === box.value.length;
}

/** A text area grows with the hidden copy of its text: see `.text-box` in widgets.css. */
function fit(box) {
  box.parentNode.dataset.holds = box.value;
}

function report({ target: box }) {
  if (box.value.includes("\n")) {
    const { selectionStart, selectionEnd } = box;
    box.value = box.value.replaceAll("\n", " ");
    box.setSelectionRange(selectionStart, selectionEnd);
  }
  fit(box);
  if (composing === box || box.value === boxText(box.dataset.box)) return;
  typed(box.dataset.box, box.value, isTypedOver);
  isTypedOver = false;
}

// These two have no `on…` properties, so they cannot be given with the box's other handlers.
addEventListener("compositionstart", (event) => {
  if (!event.target.dataset?.box) return;
  noteSelection(event);
  composing = event.target;
});
addEventListener("compositionend", (event) => {
  if (event.target !== composing) return;
  composing = null;
  report(event);
});

addEventListener("lab-drawn", () => {
  for (const box of document.querySelectorAll("[data-box]")) {
    const text = boxText(box.dataset.box).replace(/\r\n?|\n/g, " ");
    if (box === composing || box.value === text) continue;
    box.value = text;
    fit(box);
  }
});

/** `tag` is "input", or "textarea" for a box that wraps. */
export const textBox = ({ name, label, placeholder }, tag = "input", more = {}) =>
  h(
    "span.text-box",
    h(tag, {
      "data-box": name,
      "aria-label": label,
      placeholder,
      autocomplete: "off",
      onbeforeinput(event) {
        if (event.inputType === "insertLineBreak") event.preventDefault();
        noteSelection(event);
      },
      oninput: report,
      ...more,
    }),
  );

export default (box) => h("label.asks", h("span", box.label), textBox(box));
