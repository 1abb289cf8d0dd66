// The browser's address bar and history, which mirror the address that link.js keeps.

import { addressIn, urlFor } from "./urls.js";

// Bytes of one value, of which a Chinese character takes nine. That is far beyond 512 tokens, and the
// server, which accepts 64 KB on a reload, has room for three such texts.
const LONGEST = 20_000;
// Safari refuses more than 100 changes in 30 seconds. So after this many in that time, keystrokes
// reach the bar only at intervals.
const [AT_ONCE, PERIOD, INTERVAL] = [40, 30_000, 700];

let changes = []; // when the bar was changed
let waiting = null; // the URL that it has yet to get
let timer = null;

export const inAddressBar = () => addressIn(location.href);

const bytesOf = (value) => String(new URLSearchParams({ "": value })).length - 1;

function clipped(value) {
  if (12 * value.length <= LONGEST) return value; // no character takes more
  let letters = [...value.slice(0, LONGEST)];
  while (bytesOf(letters.join("")) > LONGEST) letters = letters.slice(0, 0.9 * letters.length);
  return letters.join("");
}

export function urlOf({ page, query }) {
  // A conversation cannot be cut, and nobody can paste into it: each turn was within the model's limit.
  const fitted = ([name, value]) => [name, name === "earlier" ? value : clipped(value)];
  const parameters = Object.entries(query).map(fitted);
  return urlFor(page, new URLSearchParams(parameters));
}

function forget() {
  clearTimeout(timer);
  [waiting, timer] = [null, null];
}

function write(url, isNewEntry = false) {
  forget();
  changes = [...changes.filter((time) => time > Date.now() - PERIOD), Date.now()];
  try {
    history[isNewEntry ? "pushState" : "replaceState"](null, "", url);
  } catch {
    writeLater(url); // an arrow key that is held down can still reach Safari's limit
  }
}

function writeLater(url) {
  waiting = url;
  timer ??= setTimeout(flush, INTERVAL);
}

const flush = () => waiting && write(waiting);

export function toAddressBar(address, isTyping) {
  const url = urlOf(address);
  if (url === location.href) forget();
  else if (address.isNewEntry) {
    flush(); // so that Back finds the last sentence whole
    write(url, true);
  } else if (isTyping && changes.length >= AT_ONCE) writeLater(url);
  else write(url);
}

// Whoever leaves the box or presses a shortcut may be about to copy the address, or to reload.
addEventListener("focusout", flush);
addEventListener("keydown", ({ key }) => ["Control", "Meta", "Alt", "F5"].includes(key) && flush());
