// The browser's end of front_end/screen.py. A message holds views that follow one another. Only a
// page's first message carries the link and the words; the others have its stamp, and wait for it.

import { answers, catchUp, heard, onRequest } from "./address/link.js";
import { keepFoldsInAddress } from "./controls/folds.js";
import { placesFor } from "./draw/places.js";
import { show } from "./show.js";

// Nothing is drawn before its styles are here.
const styled = new Promise((done) => {
  const sheet = {
    rel: "stylesheet",
    href: new URL("../styles.css", import.meta.url),
    onload: done,
    onerror: done,
  };
  document.head.append(Object.assign(document.createElement("link"), sheet));
});

const KEPT = 20;
const pages = new Map(); // what the messages of each page share, by stamp, oldest first
const newest = new WeakMap(); // each element's last message

function pageOf(stamp) {
  const page = pages.get(stamp) ?? { originals: {}, replacements: {} };
  page.shared ??= new Promise((resolve) => Object.assign(page, { resolve }));
  pages.delete(stamp);
  pages.set(stamp, page);
  if (pages.size > KEPT) pages.delete(pages.keys().next().value);
  return page;
}

export async function receive(parent, message) {
  await styled;
  newest.set(parent, message);
  const page = pageOf(message.stamp);
  if (message.shared) page.resolve(message.shared);
  const shared = await page.shared;
  if (newest.get(parent) !== message) return;
  if (message.shared) {
    heard(shared.link);
    document.title = `${shared.title} · Attention Lab`;
    const [html, lang] = [document.documentElement, shared.words.language_tag];
    // Even the same value would have the browser work out every element's style again.
    if (html.lang !== lang) html.lang = lang;
  }

  const own = message.views.filter(({ replaces }) => !replaces);
  for (const { key, data } of own) {
    // The same address can give another page later, say once a model is trained.
    const text = JSON.stringify(data);
    if ((page.originals[key] ?? text) !== text) delete page.replacements[key];
    page.originals[key] = text;
  }
  const keys = own.map(({ key }) => key);
  const drawings = placesFor(parent, keys).map((place, index) => [place, keys[index], own[index]]);
  // Once the learner has moved on, say by pressing Stop, the words that were on their way stay out.
  for (const view of message.views.filter(({ replaces }) => replaces && answers(shared.link))) {
    page.replacements[view.key] = view;
    const place = document.querySelector(`[data-key="${view.key}"]`);
    if (place?.dataset.stamp === message.stamp) drawings.push([place, view.key, view]);
  }
  parent.dataset.drawn = "";
  await Promise.all(
    drawings.map(([place, key, view]) => {
      Object.assign(place.dataset, { key, stamp: message.stamp });
      return show(place, { ...(page.replacements[key] ?? view), ...shared });
    }),
  );
}

let requests = 0; // sent with each address, since Streamlit would pass over one that is repeated
const app = document.querySelector(".stApp");
const isConnected = () => app.dataset.testConnectionState === "CONNECTED";

export function sendWith(setStateValue) {
  onRequest((address) => {
    if (isConnected()) setStateValue("link", { address, number: ++requests });
    return isConnected();
  });
}

// What was typed or chosen while the connection was down is sent when it returns.
new MutationObserver(() => isConnected() && catchUp()).observe(app, {
  attributeFilter: ["data-test-connection-state"],
});

keepFoldsInAddress((fold) => fold.closest('[class*="st-key-fold-"]')?.className.match(/-fold-(\w+)/)[1]);
