// Draws a view into an element, and again whenever its data or the learner's choice changes.
// A view is a function of (data, state, t, read). `state` has the newest choices, `read` only those
// that the data was made for, and `t` looks up the view's words.

import { answers, current, onChoice } from "./address/link.js";
import { beginMeasuring } from "./draw/available_width.js";
import { followColourScheme } from "./draw/colour_scheme.js";
import { h, patch } from "./draw/dom.js";
import { relight } from "./draw/light.js";
import { hasOverflowed, unpack } from "./draw/numbers.js";
import { phrases } from "./draw/phrases.js";
import { beginView } from "./save/save_picture.js";

const mounted = new Map();
const modules = new Map();
const newest = new WeakMap(); // the data that each element was last given

followColourScheme();

// For all drawings: hatching for what is masked, chequers for what is no number, an arrow's head.
const SHARED_MARKS = `<svg width="0" height="0" style="position:absolute" aria-hidden="true">
  <pattern id="lab-hatch" width="5" height="5" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
    <rect width="5" height="5" fill="#8a8f9c" fill-opacity="0.18"/>
    <rect width="1.3" height="5" fill="#8a8f9c" fill-opacity="0.7"/>
  </pattern>
  <pattern id="lab-chequers" width="6" height="6" patternUnits="userSpaceOnUse">
    <rect width="6" height="6" fill="#e83fd0"/>
    <path d="M0 0h3v6h3v-3h-6z" fill="#3b0a35"/>
  </pattern>
  <marker id="lab-arrow" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="7" markerHeight="7"
    markerUnits="userSpaceOnUse" orient="auto"><path d="M0 0L8 4L0 8z" fill="#8a8f9c"/></marker>
</svg>`;
document.body.insertAdjacentHTML("beforeend", SHARED_MARKS);

function draw(root) {
  const { view, data, link, words, overflowed } = mounted.get(root);
  const t = phrases(words);
  beginView(t);
  beginMeasuring(root, drawAgain);
  root.toggleAttribute("data-current", answers(link));
  root.classList.toggle("new-text", root.dataset.text !== link.state.text);
  root.dataset.text = link.state.text;
  const warning = overflowed && h("p.warn.overflowed", t("overflowed"));
  patch(root, [view(data, current(link), t, link.state), warning].flat(Infinity).filter(Boolean));
}

function settle() {
  relight();
  dispatchEvent(new Event("lab-drawn"));
}

function drawAgain(root) {
  if (mounted.has(root)) draw(root);
  settle();
}

onChoice(() => {
  for (const root of mounted.keys()) {
    if (root.isConnected) draw(root);
    else mounted.delete(root);
  }
  settle();
});

addEventListener("lab-moved", () => {
  for (const [root, { link }] of mounted) root.toggleAttribute("data-current", answers(link));
});

/** Draw a view in `root`, in place of whatever it held. */
export async function show(root, { script, data, link, words }) {
  if (!modules.has(script)) modules.set(script, import(`../${script}.js`));
  newest.set(root, data);
  const { default: view } = await modules.get(script);
  if (newest.get(root) !== data) return;
  const [top, folder, name] = script.split("/");
  const chapter = top === "chapters" ? folder : ""; // its style sheet applies only within its own views
  if (root.dataset.view !== name) root.replaceChildren();
  root.classList.add("lab");
  Object.assign(root.dataset, { view: name, chapter });
  for (const old of mounted.keys()) if (!old.isConnected) mounted.delete(old);
  const [unpacked, json] = [unpack(data), JSON.stringify(data)];
  const before = mounted.get(root);
  mounted.set(root, { view, data: unpacked, json, link, words, overflowed: hasOverflowed(unpacked) });
  // A view with nothing new, such as the map after a keystroke, waits until the others are painted.
  if (before?.view === view && before.json === json && before.link.state.text !== link.state.text) {
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  }
  drawAgain(root);
}
