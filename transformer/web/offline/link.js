// Stands in for ../link.js in an exported file, where choices live in memory and no server answers.

const NEED_A_SERVER = [
  ...["off", "pin", "force", "side", "pencil", "word", "tile", "preset", "context", "batch"],
  ...["precision", "n_layers", "n_heads", "kv_heads", "d_k", "latent", "window", "steps", "patch"],
];

let chosen = {};
let shown = {};
let redraw = () => {};
let handlers = {};

export function onChoice(callback) {
  redraw = callback;
}

/** `open(query)` shows another scene; `holds(view)` knows this one's tabs; `refuse()` asks for the app. */
export function handle(given) {
  handlers = given;
}

export function heard(link) {
  shown = link.query;
}

export const answers = () => true;
export const current = ({ state }) => ({ ...state, ...chosen, offline: true });
export const sizes = () => ({ layers: {}, heads: 0 }); // a file has no switches
export const can = () => false;
export const query = () => new URLSearchParams(shown);

export function preview(changes) {
  chosen = { ...chosen, ...changes };
  redraw();
}

export function go(changes, where = {}) {
  if (where.fresh) chosen = {};
  if (where.fresh) handlers.open(changes);
  else if ("lang" in changes) handlers.open({ ...shown, ...changes });
  else if ("view" in changes && !handlers.holds(changes.view)) handlers.refuse();
  else if (NEED_A_SERVER.some((name) => name in changes)) handlers.refuse();
  else if (!("tour" in changes)) preview(changes);
}

export const openPage = () => "";
export const linkTo = () => ({});
