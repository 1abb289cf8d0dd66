// What the server keeps for this browser, looked up again while a view is showing it.

import { preview } from "../../web/address/link.js";
import { AT_REST, ask } from "../../web/requests/api.js";

export const work = { models: [], uploads: [], trouble: "", isKnown: false };
let timer = null;
let asked = 0;

export async function refresh() {
  const turn = ++asked;
  const { lost, problem, ...found } = await ask("work", {});
  if (turn !== asked) return;
  const before = JSON.stringify(work);
  if (!lost) Object.assign(work, problem ? { trouble: problem } : { ...found, isKnown: true });
  clearTimeout(timer);
  timer = document.querySelector("[data-work]") ? setTimeout(whenSeen, AT_REST) : null;
  if (JSON.stringify(work) !== before) preview({});
}

function whenSeen() {
  if (document.hidden) timer = setTimeout(whenSeen, AT_REST);
  else refresh();
}

let language;

/** A view calls this as it draws. */
export function watchWork({ lang }) {
  if (!timer || lang !== language) {
    clearTimeout(timer);
    [timer, language] = [setTimeout(refresh), lang];
  }
  return { "data-work": "" };
}

addEventListener("lab-work", () => timer && refresh());
