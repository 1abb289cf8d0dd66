// Answers on their way to the server. Each stays in the browser until the server has replied, and is
// sent again after a network cut, also if the page was closed meanwhile.

import { preview } from "../address/link.js";
import { postInTime } from "./in_time.js";
import { stored } from "./stored.js";

const RETRY_AFTER = 2000;
const KEPT_FOR = 30 * 86_400_000;
const box = stored("attention-lab-unsent", {}); // by key: { route, query, body, at, problem }
const listeners = {}; // by route
let sending = Promise.resolve();
let timer;

export let isCut = false;

/** What has not been sent yet. If the server has refused it, it has a `problem`. */
export const unsent = (key) => box.read()[key];

function put(key, entry) {
  const all = Object.entries({ ...box.read(), [key]: entry });
  box.write(Object.fromEntries(all.filter(([, one]) => one && Date.now() - one.at < KEPT_FOR)));
}

/** It replaces whatever is waiting under the same key. */
export function deliver(key, route, query, body = {}) {
  put(key, { route, query, body, at: Math.max(Date.now(), (unsent(key)?.at ?? 0) + 1) });
  preview({});
  flush();
}

/** `listener` is given each reply on this route, and the query that it answers. */
export function onReply(route, listener) {
  listeners[route] = listener;
}

/** Settles when all is sent, or the server has failed to answer. */
export function flush() {
  sending = sending.then(sendAll);
  return sending;
}

async function sendAll() {
  clearTimeout(timer);
  for (;;) {
    const [key, entry] = Object.entries(box.read()).find(([, one]) => !one.problem) ?? [];
    if (!entry || import.meta.url.startsWith("data:")) return; // an exported file has no server
    const waited = Math.max(0, Math.floor((Date.now() - entry.at) / 1000));
    const reply = await postInTime(entry.route, { ...entry.query, waited }, JSON.stringify(entry.body));
    isCut = Boolean(reply.lost);
    if (!isCut && unsent(key)?.at === entry.at)
      put(key, reply.problem && { ...entry, problem: reply.problem });
    if (!isCut) listeners[entry.route]?.(reply, entry.query);
    preview({});
    if (isCut) break;
  }
  timer = setTimeout(flush, RETRY_AFTER);
}

addEventListener("online", flush);
setTimeout(flush);
