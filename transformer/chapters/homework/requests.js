// What the server last said about the screen that is open. Requests go one at a time, in order.

import { preview } from "../../web/address/link.js";
import { askInTime, postInTime } from "../../web/requests/in_time.js";
import { onReply } from "../../web/requests/outbox.js";
import { polling } from "../../web/requests/polling.js";

const LEAVING = ["homework", "homework-delete"]; // after these, another screen opens

export let shown = null;
export let troubles = {}; // refused or lost answers, by the part of the screen that asked
let screen = null;
let queue = Promise.resolve();
let saves = 0; // a look at the sheet that began before an answer was saved may lack it

function enqueue(part, request, leaves = false) {
  const asker = screen;
  queue = queue.then(async () => {
    const answer = await request();
    if (asker !== screen) return null;
    const isRefused = answer.problem || answer.lost;
    troubles = { ...troubles, [part]: isRefused ? answer : null };
    if (!isRefused && !leaves) shown = answer;
    preview({});
    return isRefused ? null : answer;
  });
  return queue;
}

function refresh() {
  const { route, name } = screen;
  return enqueue("page", async () => {
    const before = saves;
    const answer = await askInTime(route, { name });
    return saves === before ? answer : shown;
  });
}

onReply("sheet-answer", (answer, { name }) => {
  if (screen?.route !== "sheet" || screen.name !== name) return;
  if (answer.problem)
    refresh(); // it may have been closed meanwhile
  else [shown, troubles, saves] = [answer, { ...troubles, page: null }, saves + 1];
});

/** The answer, or null if it was refused. */
export async function send(part, route, body = {}, more = {}) {
  const { name } = screen;
  const answer = await enqueue(
    part,
    () => postInTime(route, { name, ...more }, JSON.stringify(body)),
    LEAVING.includes(route),
  );
  if (!answer && screen && troubles[part]?.problem) await refresh(); // it may have been closed meanwhile
  return answer;
}

// Another device, or the teacher, may change what the screen shows.
const looking = polling({ ask: refresh, pause: () => 10_000, shownBy: '[data-view="homework"]' });

/** The page calls this as it draws. */
export function open(route, name, lang) {
  const key = JSON.stringify([route, name, lang]);
  if (!looking.start() && key === screen.key) return;
  [screen, shown, troubles] = [{ route, name, key }, null, {}];
  looking.now();
}
