// A refusal answers one request. It is withdrawn once the same request might fare otherwise.

const before = new Map();

/** A view calls this as it draws, with all that the refusal in `holder.problem` depends on. */
export function withdrawIfStale(holder, view, ...facts) {
  const now = JSON.stringify(facts);
  const isNewlyShown = !document.querySelector(view);
  if (isNewlyShown || before.get(holder) !== now) holder.problem = "";
  before.set(holder, now);
}
