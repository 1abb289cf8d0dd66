// Looking up words, and filling in their values.

/** As `fill` in messages.py: `{count} {count:line|lines}`. */
const fill = (phrase, values) =>
  phrase.replace(/\{(\w+)(?::([^|}]*)\|([^}]*))?\}/g, (_, name, one, many) => {
    if (one === undefined) return values[name];
    return String(values[name]) === "1" ? one : many;
  });

/** The `t` of a table of words. */
export const phrases =
  (words) =>
  (key, values = {}) => {
    if (!(key in words)) throw new Error(`No words for "${key}"`);
    return Array.isArray(words[key]) ? words[key].map((p) => fill(p, values)) : fill(words[key], values);
  };
