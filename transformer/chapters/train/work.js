// What the server keeps for this browser, looked up again while a view is showing it.

import { preview } from "../../web/address/link.js";
import { AT_REST, ask } from "../../web/requests/api.js";
import { polling } from "../../web/requests/polling.js";

export const work = { models: [], uploads: [], trouble: "", isKnown: false };
let language; // of the last answer's words

const looking = polling({
  ask: () => ask("work", {}),
  take({ lost, problem, ...found }) {
    const before = JSON.stringify(work);
    if (!lost) Object.assign(work, problem ? { trouble: problem } : { ...found, isKnown: true });
    if (JSON.stringify(work) !== before) preview({});
  },
  pause: () => AT_REST,
  shownBy: "[data-work]",
});

export const refresh = looking.now;

/** A view calls this as it draws. */
export function watchWork({ lang }) {
  if (!looking.start() && lang !== language) refresh();
  language = lang;
  return { "data-work": "" };
}

addEventListener("lab-work", looking.hurry);
