// A server that only reads addresses. Its rules and its tour are the real ones, which
// tests/test_javascript.py writes to server.json.

import { readFileSync } from "node:fs";

export const { rules, defaults, tour } = JSON.parse(readFileSync(new URL("server.json", import.meta.url)));

export const PAGES = ["", "heads", "output", "family", "chat", "train"];
const WITHOUT_BOX = ["train", "questions", "experiments"];
const LAYERS = { "en-de": 6, "zh-en": 6, dates: 2, bert: 2, chatty: 2 };

export const isChinese = (text) => /\p{Script=Han}/u.test(text);

export function modelOf({ page, query: { model, text, lang } }) {
  if (rules.pick_their_model.includes(page)) return "bert";
  if (page === "chat") return "chatty"; // it stands in for any model that cannot chat
  return model ?? ((text ? isChinese(text) : lang === "zh") ? "zh-en" : "en-de");
}

export function replyTo(asked) {
  const { page } = asked;
  const hasSentence = !WITHOUT_BOX.includes(page);
  const example = `${modelOf(asked) === "zh-en" ? "例子" : "Example"} ${page}.`;
  const query = hasSentence ? { text: example, ...asked.query } : asked.query;
  const model = modelOf({ page, query });
  const corrections = query.layer > LAYERS[model] ? { layer: LAYERS[model] } : {};
  const state = { ...defaults, ...query, ...corrections, model };
  return { asked, page, state, has_sentence: hasSentence, corrections, ...rules };
}
