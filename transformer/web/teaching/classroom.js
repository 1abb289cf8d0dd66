// The teacher's step, as server/classroom/room_routes.py tells it.
//
// A student follows for as long as their address is the teacher's step: when that moves, so do
// they. A teacher leads from one tab, whose address is then the class's.

import { go, openPage, preview } from "../address/link.js";
import { askInTime, postInTime } from "../requests/in_time.js";
import { deliver, onReply, unsent } from "../requests/outbox.js";
import { polling } from "../requests/polling.js";
import { showArriving } from "./arriving.js";
import { openStop, position } from "./steps.js";

const TALLY_EVERY = 700;
const RETRY_AFTER = 2000;
const REFUSAL_SHOWN = 20_000;
const UNDO_SHOWN = 120_000;

export let room = null;
export let isTeacher = false;
export let trouble = null; // the answer to this browser's last action, if it was refused or lost
export let justEnded = null; // the room that this tab has ended, perhaps by mistake
let revision = "";
let state = null; // the page's, once a classroom's bar has been drawn
let acted = 0; // an answer that was asked for before an action may be older than the action's
let acting = Promise.resolve();
let told = ""; // the place that this tab last sent the class to
// By the class's bare address, as from the QR code.
let justJoined = /^[^?]*\/$/.test(performance.getEntriesByType("navigation")[0]?.name ?? "");

/** A name for this tab, which outlasts a reload. */
const tab = (() => {
  const made = Math.random().toString(36).slice(2);
  try {
    sessionStorage.attentionLabTab ??= made;
    return sessionStorage.attentionLabTab;
  } catch {
    return made;
  }
})();

export const isLeading = () => isTeacher && room?.leader === tab;

export function isAt(place) {
  const { lesson, number } = position();
  return (
    Boolean(place) && lesson === place.lesson && number === place.number && openPage() === place.stop.page
  );
}

export function follow(replace = false) {
  openStop(room.stop, room.number, state, { reveal: room.revealed, replace });
  if (!room.revealed) showArriving(room);
}

function take(answer) {
  const [before, drawn] = [room, JSON.stringify([room, isTeacher])];
  ({ room, revision, teacher: isTeacher } = answer);
  const [follows, joins] = [isAt(before) && !isLeading(), justJoined && !isTeacher];
  justJoined = false;
  const changed = (...names) =>
    names.some((name) => JSON.stringify(room[name]) !== JSON.stringify(before[name]));
  const isEdited = room && room.sitting === before?.sitting && changed("edits");
  if (room && joins) follow(true);
  else if (isEdited && isAt(before) && changed("number", "revealed", "stop")) follow(true);
  else if (isEdited && position().lesson === room.lesson)
    go({}); // the server draws the card
  else if (room && follows && changed("sitting", "number", "revealed", "open", "stop")) follow(isAt(room));
  else if (!room && follows && !isTeacher) go({ tour: null, lesson: null, reveal: null });
  else if (JSON.stringify([room, isTeacher]) !== drawn) preview({});
}

/** One at a time, so that the class ends where the teacher did. */
function act(name, values, then = () => {}) {
  acting = acting.then(async () => {
    acted++;
    const answer = await postInTime(name, values);
    acted++;
    trouble = answer.revision ? null : answer;
    if (answer.revision) take(answer);
    else told = "";
    if (answer.revision) then();
    preview({});
  });
}

function send({ lesson, number, revealed }, starts) {
  told = JSON.stringify([lesson, number, revealed]);
  act("lead", { lesson, step: number, revealed: Number(revealed), leader: tab, starts: Number(starts) });
}

/** Take the class to the step that the address has. */
export const startLeading = () => send(position(), true);
export const askAgain = () => act("ask-again", { poll: room.poll });

/** Go on with an earlier sitting of a lesson, where it was left. */
export const resume = (lesson, sitting) =>
  act("room-resume", { lesson, sitting, leader: tab }, () => follow());

export function endClass() {
  const ended = room;
  act("room-end", {}, () => {
    justEnded = ended;
    setTimeout(() => {
      if (justEnded === ended) justEnded = null;
      preview({});
    }, UNDO_SHOWN);
  });
}

const voteKey = ({ sitting, poll }) => `vote/${sitting}/${poll}`;

export const vote = (choice) =>
  deliver(voteKey(room), "vote", { sitting: room.sitting, poll: room.poll, choice });

/** The option of a vote that has yet to reach the server, if there is one. */
export function unsentVote() {
  const entry = unsent(voteKey(room));
  return entry && !entry.problem ? entry.query.choice : 0;
}

onReply("vote", (answer) => {
  acted++;
  trouble = answer.revision ? null : answer;
  if (answer.revision && state) take(answer);
  setTimeout(() => {
    if (trouble === answer) trouble = null;
    preview({});
  }, REFUSAL_SHOWN);
});

function keepLeading() {
  const { lesson, number, revealed } = position();
  if (!isLeading() || !number || lesson !== room.lesson) return;
  if (JSON.stringify([lesson, number, revealed]) !== told) send({ lesson, number, revealed }, false);
}

// The server holds a request until the room changes. Only a teacher who counts votes is answered at once.
const listening = polling({
  async ask() {
    const [turn, isCounting] = [acted, isTeacher && room?.open];
    const answer = await askInTime(
      "room",
      isCounting ? {} : { known: revision, student: Number(!isTeacher) },
    );
    return { answer, isCounting, isOutdated: turn !== acted };
  },
  take({ answer, isOutdated }) {
    if (!answer.revision) return;
    if (!isOutdated) take(answer);
    keepLeading(); // again, if the last move was lost
  },
  pause: ({ answer, isCounting }) =>
    !answer.revision && !answer.unchanged ? RETRY_AFTER : isCounting ? TALLY_EVERY : 0,
});

/** The top bar calls this as it draws, in a classroom. */
export function watchRoom(now) {
  state = now;
  if (listening.start()) addEventListener("lab-moved", keepLeading);
}
