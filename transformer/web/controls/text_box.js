// A box for a parameter that is typed. Each keystroke goes into the address at once, and the box
// is only ever set from the address, so no reply can take a letter back or move the caret.

import { boxText, typed } from "../address/link.js";
import { h } from "../draw/dom.js";

const LONG = 120; // characters, which are about three lines on a phone

let composing = null; // the box in which an input method is spelling a word
let isTypedOver = false; // the coming input replaces all that the box holds

function noteSelection({ target: box }) {
  const selected = box.selectionEnd - box.selectionStart;
  if (box !== composing) isTypedOver = selected > 0 && selected === box.value.length;
}

/** A text area grows with the hidden copy of its text: see `.text-box` in widgets.css. */
function fit({ parentNode: holder, value }) {
  holder.dataset.holds = value;
  holder.toggleAttribute("data-long", value.length > LONG || value.trim().split("\n").length > 2);
}

/** A long text scrolls in a few lines, until this button gives it room. */
const opening = (label) =>
  h("button.opens-text", {
    type: "button",
    "aria-label": label,
    "aria-pressed": false,
    title: label,
    onclick: ({ currentTarget: button }) => button.setAttribute("aria-pressed", !isOpened(button.parentNode)),
  });

const isOpened = (holder) => holder.matches('[data-long]:has([aria-pressed="true"])');

function report({ target: box }) {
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
    const text = boxText(box.dataset.box).replace(/\r\n?|\n/g, box.tagName === "INPUT" ? " " : "\n");
    if (box === composing || box.value === text) continue;
    box.value = text;
    fit(box);
  }
});

/** `tag` is "input", or "textarea" for a box that wraps. */
export const textBox = ({ name, label, placeholder, opener }, tag = "input", more = {}) =>
  h(
    "span.text-box",
    h(tag, {
      "data-box": name,
      "aria-label": label,
      placeholder,
      autocomplete: "off",
      onbeforeinput(event) {
        // A pasted text keeps its lines. Enter adds one only where a long text is being edited.
        if (event.inputType === "insertLineBreak" && !isOpened(event.target.parentNode))
          event.preventDefault();
        noteSelection(event);
      },
      oninput: report,
      ...more,
    }),
    opener && opening(opener),
  );

export default (box) => h("label.asks", h("span", box.label), textBox(box));
