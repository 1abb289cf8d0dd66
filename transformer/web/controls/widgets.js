// Controls. Each shows one parameter of the address, and sets it.

import { go, sizes } from "../address/link.js";
import { h } from "../draw/dom.js";
import { SCRIPT } from "../draw/draw.js";
import { clamp, range } from "../draw/numbers.js";

/** Our own words as HTML: d_k and W^Q get their scripts. */
export const prose = (content) =>
  content
    .split(SCRIPT)
    .map((piece, index) => (index % 2 ? h(piece[0] === "_" ? "sub" : "sup", piece.slice(1)) : piece));

export const button = (content, onclick, more = {}) =>
  h("button", { type: "button", onclick, ...more }, content);

/** One of several. `options` are [value, words]. Choosing also `clears` and `sets` parameters. */
export function choice({ name, label, options, tabs, unnamed = tabs, clears = [], sets, shown }, state) {
  const cleared = Object.fromEntries(clears.map((other) => [other, null]));
  const buttons = options.map(([value, words]) =>
    button(prose(String(words)), () => go({ [name]: value, ...cleared, ...sets }), {
      "aria-pressed": (shown ?? state[name]) === value, // `shown` is a value that the page picked
    }),
  );
  return h(
    "div.control",
    { role: "group", "aria-label": label, "data-control": name },
    !unnamed && h("span.name", prose(label)),
    h("div", { class: tabs ? "tabs" : "segments" }, buttons),
  );
}

const spelled = (value) => value.toLocaleString("en", { maximumFractionDigits: 6 });
const waiting = {}; // a timer for each slider

export function slider({ name, label, values, shown }, state) {
  const now = state[name] || (shown ?? 0); // 0 may stand for a size that the page picked
  const distances = values.map((value) => Math.abs(value - now));
  const oninput = (event) => {
    const value = values[event.target.value];
    event.target.nextSibling.firstChild.data = spelled(value);
    clearTimeout(waiting[name]); // browsers limit how often the address may change
    waiting[name] = setTimeout(() => go({ [name]: value }), 60);
  };
  const position = distances.indexOf(Math.min(...distances));
  return h(
    "label.control",
    { "data-control": name },
    h("span.name", prose(label)),
    h("input", {
      type: "range",
      min: 0,
      max: values.length - 1,
      value: position,
      "aria-valuetext": now,
      oninput,
    }),
    h("output", spelled(now)),
  );
}

// A switch is PART[.KIND[.LAYER[.HEAD]]], as in switches.py, and covers all that it leaves unsaid.
const listed = (state) => state.off.split(",").filter(Boolean);
const covers = (wide, narrow) => `${narrow}.`.startsWith(`${wide}.`);

export const isOff = (state, code) => listed(state).some((off) => covers(off, code));

/** The switches one step narrower, which together do the same. */
function narrower(code) {
  const { layers, heads } = sizes();
  const [part, kind, layer] = code.split(".");
  const hasPart = (one) => ["residual", "norm"].includes(part) || one.endsWith("ffn") === (part === "ffn");
  const places = kind
    ? range(layer ? heads : layers[kind]).map((index) => index + 1)
    : Object.keys(layers).filter((one) => layers[one] && hasPart(one));
  return places.map((place) => `${code}.${place}`);
}

/** The switches with `code` back on. One that covers more is split, so that the rest stays off. */
const restored = (switches, code) =>
  switches.flatMap((off) => {
    if (covers(code, off)) return [];
    return covers(off, code) ? restored(narrower(off), code) : [off];
  });

const switchedOff = (switches, code) =>
  switches.some((off) => covers(off, code)) ? switches : [...restored(switches, code), code];

const setOff = (switches) => go({ off: [...new Set(switches)].join(",") });

export const restore = (state, code) => setOff(restored(listed(state), code));

export const flip = (state, code) =>
  isOff(state, code) ? restore(state, code) : setOff(switchedOff(listed(state), code));

/** Switch off all of `wide` but `code`. */
export const keepOnly = (state, wide, code) => setOff(restored(switchedOff(listed(state), wide), code));

export const offSwitch = (state, code, words) =>
  button([h("span.knob"), h("span", prose(words))], () => flip(state, code), {
    class: "switch",
    role: "switch",
    "aria-checked": isOff(state, code),
    "data-switch": code,
  });

// A menu is open while its button is marked as expanded: see widgets.css.
const openMenuButton = () => document.querySelector('.lab .opens-menu[aria-expanded="true"]');
export const closeMenu = () => openMenuButton()?.setAttribute("aria-expanded", false);

function toggleMenu({ currentTarget: opener }) {
  const wasOpen = opener === openMenuButton();
  closeMenu();
  if (wasOpen) return;
  opener.setAttribute("aria-expanded", true);
  const list = opener.nextSibling;
  const { top, bottom, right } = opener.getBoundingClientRect();
  const spareWidth = innerWidth - 8 - list.offsetWidth;
  const fitsBelow = bottom + 6 + list.offsetHeight < innerHeight;
  list.style.top = `${fitsBelow ? bottom + 6 : Math.max(8, top - 6 - list.offsetHeight)}px`;
  list.style.right = `${clamp(innerWidth - right, 8, Math.max(8, spareWidth))}px`;
}

addEventListener("pointerdown", ({ target }) => {
  if (!target.closest(".opens-menu, .menu")) closeMenu();
});

addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  openMenuButton()?.focus();
  closeMenu();
});

/** A button that opens a list; `id` is unique on the page. */
export function menu(id, title, items) {
  const opener = { type: "button", "aria-controls": id, "aria-expanded": false, onclick: toggleMenu };
  const onclick = ({ target, currentTarget: list }) => {
    if (!target.closest("a, button")) return;
    list.previousSibling?.focus();
    closeMenu();
  };
  return [
    h("button.opens-menu", opener, title, h("span.muted", " ▾")),
    h("div.menu", { id, onclick }, items),
  ];
}

/** `options` are [value, words]. It needs a label around it. */
export const select = (options, value, choose) =>
  h(
    "select",
    { value, onchange: (event) => choose(event.target.value) },
    options.map(([one, words]) => h("option", { value: one, selected: one === value ? "" : null }, words)),
  );

/** A button that asks for files. The browser's own would speak the browser's language. */
export function filePicker(label, take, more = {}) {
  const onchange = (event) => {
    const files = [...event.target.files];
    event.target.value = ""; // so that the same file can be chosen again
    if (files.length) take(files);
  };
  return h(
    "span",
    button(label, (event) => event.currentTarget.nextSibling.click()),
    h("input", { type: "file", hidden: "", onchange, ...more }),
  );
}

/** A box for a whole number from 0 to a million. It needs a label around it. */
export const seedBox = (value, choose) =>
  h("input.seed", {
    type: "number",
    min: 0,
    max: 1e6,
    value,
    onchange: (event) => choose(Math.min(1e6, Math.abs(Math.trunc(event.target.value) || 0))),
  });
