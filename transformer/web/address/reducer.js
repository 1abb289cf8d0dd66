// What becomes of the address when the learner does something, or the server replies.
// These are pure functions, from one value to the next. link.js connects them to the browser.

const ONLY_LOOKING = ["view", "open"]; // choices that do not make an example the learner's own

/** The address of a page that has just been loaded. */
export const loaded = (page, query) => ({
  page,
  query, // its parameters, as text
  chosen: {}, // the choices made here, which views show before the server has replied
  frame: {}, // where an animation is; not in `query` until it stops
  reply: null, // the newest link from the server, with the rules of page/state/parameters.py
  corrections: {}, // the server's replacements for values that made no sense
  opening: null, // the example that a page opened on, until the learner does something with it
  model: null, // the one that switches and other choices were made for, if that is known
  unanswered: [], // the names of what was chosen since the last answer, keystroke or change of page
  isNewEntry: false, // whether the last action earns an entry in the browser's history
});

const without = (names) => Object.fromEntries(names.map((name) => [name, null]));
const omit = (values, names) =>
  Object.fromEntries(Object.entries(values).filter(([n]) => !names.includes(n)));

/** An address as the server is told it. Equal addresses give equal text. */
export function spelled({ page, query }) {
  const parameters = new URLSearchParams(query);
  parameters.sort();
  return `${page}?${parameters}`;
}

/** The sentence of a reply. An example may be a pair, whose second sentence comes along. */
const exampleOf = ({ asked, state: { text, target } }) =>
  target && !("text" in asked.query) ? { text, target } : { text };

/** Whether the server wrote `link` for this address, before or after its example was filled in. */
export function answers(address, link) {
  if (!link) return false;
  const { page, query } = link.asked;
  const filled = { page: link.page, query: link.has_sentence ? { ...exampleOf(link), ...query } : query };
  return [{ page, query }, filled].some((one) => spelled(one) === spelled(address));
}

/** The state in a reply, with the choices that it does not know of laid over it. */
export function current({ query, chosen, frame }, link) {
  const state = { ...link.state };
  for (const [name, value] of Object.entries(chosen)) {
    const text = value === null ? undefined : String(value);
    // A choice no longer holds once it was corrected, or left behind on another page.
    if (query[name] === text && link.asked.query[name] !== text)
      state[name] = value ?? link.defaults[name] ?? state[name];
  }
  return { ...state, ...frame };
}

/** What a text box holds. Until the address has a sentence, that is the page's example. */
export const boxText = ({ query, reply }, name) => query[name] ?? (name === "text" ? reply.state.text : "");

/** The page and query after `changes`; null removes a parameter. `fresh` forgets all the others. */
export function changed(address, changes, { page, fresh } = {}) {
  const kept = fresh ? {} : { ...address.query, ...address.corrections };
  const all = { ...(page === undefined ? kept : omit(kept, address.reply.local)), ...changes };
  const given = Object.entries(all).filter(([, value]) => value !== null);
  const query = Object.fromEntries(given.map(([name, value]) => [name, String(value)]));
  return { page: page ?? address.page, query: fresh ? query : withSameView(address, query, changes, page) };
}

/**
 * On some pages an address that names no view means another one if it names, say, a head. That is
 * for links: a choice made on the page, or brought along from the last one, does not change the view.
 */
function withSameView(address, query, changes, page) {
  const [first, implies = {}] = address.reply?.implied_views?.[page ?? address.page] ?? [];
  const viewOf = (given) =>
    implies[Object.keys(implies).find((name) => (given[name] ?? null) !== null)] ?? first;
  const meant = viewOf(page === undefined ? address.query : changes);
  return "view" in query || meant === viewOf(query) ? query : { ...query, view: meant };
}

/** The parameters now set that depend on "text", on "sentence" or on "model". */
const dependents = ({ reply, query, frame }, cause) =>
  reply.dependents[cause].filter((name) => name in query || name in frame);

/** Whether a page shows a model of its own choosing, whatever the address names. */
const picksModel = (address, page) => address.reply.pick_their_model.includes(page);

const crossesModels = (address, page) =>
  page !== undefined && picksModel(address, page) !== picksModel(address, address.page);

/** The reply on the screen may be to another address, and then says nothing of this one's model. */
function changesModel(address, changes) {
  const { query, reply, model } = address;
  const open = answers(address, reply) ? reply.state.model : (model ?? query.model);
  return "model" in changes && changes.model !== open;
}

/** Whether the sentence stays behind, so that the page opens on its own example. */
function leavesText(address, changes, page) {
  const { query, reply, opening } = address;
  // Someone who only leafs through the pages sees each page's own example.
  const leafs = page !== undefined && !Object.keys(changes).length && opening === query.text;
  // On a page that has no box, nobody can have meant the sentence to be empty.
  const isLeftOver = !reply.has_sentence && query.text === "";
  // Only BERT reads [MASK], so the sentence stays behind unless BERT comes along.
  const leavesBert =
    crossesModels(address, page) &&
    !picksModel(address, page) &&
    (changes.model ?? query.model) !== reply.state.model;
  return leafs || isLeftOver || (leavesBert && query.text?.includes("[MASK]"));
}

/** `given`, and the removal of all that those changes make stale. What they set themselves stays. */
export function withConsequences(address, given, { page } = {}) {
  const changes = leavesText(address, given, page) ? { text: null, ...given } : given;
  const causes = [
    crossesModels(address, page) && "text",
    "text" in changes && changes.text !== address.query.text && "sentence",
    changesModel(address, changes) && "model",
  ];
  return { ...without(causes.filter(Boolean).flatMap((cause) => dependents(address, cause))), ...changes };
}

function written(address, changes, where) {
  const names = Object.keys(changes);
  const staysOnPage = where.page === undefined;
  return {
    ...address,
    ...changed(address, changes, where),
    // The old page's views are not shown what is meant for the new page.
    chosen: staysOnPage ? { ...address.chosen, ...changes } : address.chosen,
    frame: {},
    corrections: {},
    opening: names.every((name) => ONLY_LOOKING.includes(name)) ? address.opening : null,
    model: where.fresh ? null : changesModel(address, changes) ? changes.model : address.model,
    unanswered: staysOnPage && !("text" in changes) ? [...new Set([...address.unanswered, ...names])] : names,
  };
}

/** A new page or sentence gets an entry in the browser's history; a detail does not. */
export function chose(address, changes, where = {}) {
  const next = written(address, withConsequences(address, changes, where), where);
  const isAnother = "text" in changes || next.query.earlier !== address.query.earlier; // conversation
  return { ...next, isNewEntry: (where.page !== undefined || isAnother) && !where.replace };
}

/** A keystroke in a box. With `over`, it replaced all that was there. */
export function typed(address, name, value, over = false) {
  const isAnother = name === "text" && (over || !value);
  const stale = name === "text" ? dependents(address, isAnother ? "sentence" : "text") : [];
  const mayBeEmpty = name === "text" || address.reply.defaults[name] === null; // unlike being absent
  const changes = { ...without(stale), [name]: mayBeEmpty ? value : value || null };
  return { ...written(address, changes, {}), isNewEntry: isAnother || stale.length > 0 };
}

export const previewed = (address, changes) => ({ ...address, frame: { ...address.frame, ...changes } });

/** Back and Forward restore an address whole. */
export const restored = ({ reply, opening }, page, query) => ({ ...loaded(page, query), reply, opening });

/** The server's reply, which may be to an older address. It never undoes a choice or a keystroke. */
export function heard(address, reply) {
  const next = { ...address, reply, isNewEntry: false };
  if (!answers(address, reply)) return next;
  Object.assign(next, { page: reply.page, corrections: omit(reply.corrections, ["page"]) });
  if (!reply.has_sentence) return next;
  if (!("text" in address.query)) {
    next.opening = reply.state.text; // it stays, whatever changes next
    next.query = { ...address.query, ...exampleOf(reply) };
  }
  return followedModel(next);
}

/** The text or the page may pick another model, which only the reply tells. Later choices stay. */
function followedModel(address) {
  const { model, text } = address.reply.state;
  const belonging = dependents(address, "model");
  const older = belonging.filter((name) => !address.unanswered.includes(name));
  const settled = { ...address, model, unanswered: [] };
  if (picksModel(address, address.page)) {
    // Such a page keeps another model's switches for the way back, until its own model is given some.
    const lasting = belonging.filter((name) => !dependents(address, "text").includes(name));
    return lasting.some((name) => !older.includes(name)) ? settled : address;
  }
  if (!/\p{L}/u.test(text)) return address; // an emptied box is in no language yet
  if (!address.model || address.model === model || !older.length) return settled;
  return { ...written(settled, without(older), {}), unanswered: [] };
}
