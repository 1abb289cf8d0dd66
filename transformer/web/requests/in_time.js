// Short requests that count as lost after a while. When a network is cut, a browser may otherwise wait
// for minutes, and so would every request that is queued behind.

import { ask } from "./api.js";

const PATIENCE = 20_000;

export const askInTime = (name, query, options = {}) =>
  ask(name, query, { ...options, signal: AbortSignal.timeout(PATIENCE) });

export const postInTime = (name, query, body = null) => askInTime(name, query, { method: "POST", body });
