// The browser's address bar and history, which mirror the address that link.js keeps.

import { addressIn, urlFor } from "./urls.js";

// Far beyond any sentence, yet short enough for the server to accept the address on a reload.
const LONGEST = 4000;
// Safari refuses more than 100 changes in 30 seconds. So after this many in that time, keystrokes
// reach the bar only at intervals.
const [AT_ONCE, PERIOD, INTERVAL] = [40, 30_000, 700];

let changes = []; // when the bar was changed
let waiting = null; // the URL that it has yet to get
let timer = null;

export const inAddressBar = () => addressIn(location.href);

export function urlOf({ page, query }) {
  // A conversation cannot be cut, and nobody can paste into it: each turn was within the model's limit.
  const clipped = (name, value) =>
    value.length > LONGEST && name !== "earlier" ? [...value].slice(0, LONGEST).join("") : value;
  const parameters = Object.entries(query).map(([name, value]) => [name, clipped(name, value)]);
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
