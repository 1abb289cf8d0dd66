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
  model: null, // the one that the text picked when the server last answered
  sinceText: [], // the names of what has been chosen since the text last changed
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

/** Whether the server wrote `link` for this address, before or after its example was filled in. */
export function answers(address, link) {
  if (!link) return false;
  const { page, query } = link.asked;
  const filled = { page: link.page, query: link.has_sentence ? { text: link.state.text, ...query } : query };
  return [{ page, query }, filled].some((one) => spelled(one) === spelled(address));
}

/** The state in a reply, with the choices that it does not know of laid over it. */
export function current({ chosen, frame }, link) {
  const state = { ...link.state };
  for (const [name, value] of Object.entries(chosen)) {
    const isKnown = link.asked.query[name] === (value === null ? undefined : String(value));
    if (!isKnown) state[name] = value ?? link.defaults[name] ?? state[name];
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
  return { page: page ?? address.page, query };
}

/** The parameters now set that depend on "text", on "sentence" or on "model". */
const dependents = ({ reply, query, frame }, cause) =>
  reply.dependents[cause].filter((name) => name in query || name in frame);

/** Whether a page shows a model of its own choosing, whatever the address names. */
const picksModel = (address, page) => address.reply.pick_their_model.includes(page);

const crossesModels = (address, page) =>
  page !== undefined && picksModel(address, page) !== picksModel(address, address.page);

/** `changes`, and the removal of all that they make stale. What they set themselves stays. */
export function withConsequences(address, changes, { page } = {}) {
  const { query, reply } = address;
  const stale = [];
  if (crossesModels(address, page)) stale.push(...dependents(address, "text"));
  if ("text" in changes && changes.text !== query.text) stale.push(...dependents(address, "sentence"));
  if ("model" in changes && changes.model !== current(address, reply).model) {
    stale.push(...dependents(address, "model"));
  }
  // Someone who only leafs through the pages sees each page's own example.
  const leafs = page !== undefined && !Object.keys(changes).length;
  if (leafs && address.opening === query.text) stale.push("text");
  // On a page that has no box, nobody can have meant the sentence to be empty.
  if (!reply.has_sentence && query.text === "") stale.push("text");
  // Only BERT reads [MASK], so the sentence stays behind unless BERT comes along.
  const leavesBert =
    crossesModels(address, page) &&
    !picksModel(address, page) &&
    (changes.model ?? query.model) !== reply.state.model;
  if (leavesBert && query.text?.includes("[MASK]")) stale.push("text", "target");
  return { ...without(stale), ...changes };
}

function written(address, changes, where) {
  const names = Object.keys(changes);
  const pageChooses =
    crossesModels(address, where.page) || ("view" in changes && picksModel(address, address.page));
  const isOwn = names.some((name) => !ONLY_LOOKING.includes(name));
  return {
    ...address,
    ...changed(address, changes, where),
    // The old page's views stay as they are until the new page comes.
    chosen: where.page === undefined ? { ...address.chosen, ...changes } : {},
    frame: {},
    corrections: {},
    opening: isOwn ? null : address.opening,
    model: where.fresh || "model" in changes || pageChooses ? null : address.model,
    sinceText: "text" in changes ? names : [...new Set([...address.sinceText, ...names])],
  };
}

/** A new page or sentence gets an entry in the browser's history; a detail does not. */
export const chose = (address, changes, where = {}) => ({
  ...written(address, withConsequences(address, changes, where), where),
  isNewEntry: (where.page !== undefined || "text" in changes) && !where.replace,
});

/** A keystroke in a box. With `over`, it replaced all that was there. */
export function typed(address, name, value, over = false) {
  const isAnother = name === "text" && (over || !value);
  const stale = name === "text" ? dependents(address, isAnother ? "sentence" : "text") : [];
  const changes = { ...without(stale), [name]: name === "text" ? value : value || null };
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
    next.query = { ...address.query, text: next.opening };
  }
  return followedModel(next);
}

/** With no model named, the text picks one, which only the reply tells. Later choices stay. */
function followedModel(address) {
  const { model, text } = address.reply.state;
  if (!/\p{L}/u.test(text)) return address; // an emptied box is in no language yet
  const isAnother = address.model && address.model !== model;
  const stale = isAnother ? dependents(address, "model").filter((n) => !address.sinceText.includes(n)) : [];
  return { ...(stale.length ? written(address, without(stale), {}) : address), model };
}
