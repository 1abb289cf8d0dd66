// A lesson's step as an address. With no `lesson` in it, the lesson is the tour.

import { go, query } from "../address/link.js";
import { stored } from "../requests/stored.js";

export const TOUR = "tour";

// The step at which this browser left the tour, or 0.
export const { read: leftAt, write: remember } = stored("attention-lab-tour", 0);

/** Where the address says the lesson is, which may be ahead of the card on the screen. */
export const position = () => ({
  lesson: query().get("lesson") || TOUR,
  number: Number(query().get("tour") ?? query().has("lesson")),
  revealed: query().get("reveal") === "1",
});

/** `stop` is a step as page/teaching/links.py gives it. */
export function openStop(stop, number, state, { reveal, replace } = {}) {
  const kept = { lang: state.lang, ...(state.present && { present: 1 }) };
  const changes = { ...stop.link, ...(reveal && stop.reveal), ...kept, tour: number };
  go(changes, { page: stop.page, fresh: true, replace });
}

export const openStep = (stops, number, state, how) => openStop(stops[number - 1], number, state, how);
