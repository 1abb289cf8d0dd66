// Right-to-left text inside a left-to-right label. Left alone, "fed → predicted" in Arabic is laid
// out as one run from the right, and its arrow points backwards. Unicode's isolates work wherever
// the text goes: in a tooltip, a table or a saved SVG.

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

export const ISOLATES = /[\u2068\u2069]/g;

/** `text` in its own direction, with no effect on what stands beside it. */
export const isolated = (text) => (RIGHT_TO_LEFT.test(text) ? `\u2068${text}\u2069` : text);
