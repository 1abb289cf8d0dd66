// A conversation beside its tokens, and what a base model and a tuned one make of the bare message.

import { isolated } from "../../web/draw/direction.js";
import { h } from "../../web/draw/dom.js";
import { headline } from "../../web/draw/large.js";
import { conversation } from "./conversation.js";

const ROLES = ["typed", "reply", "control", "added"];
const MANY = 60; // tokens, beyond which they are drawn small

const piece = ({ text, role }) => h("span", { "data-role": role }, isolated(text));

export default function turn(data, state, t, read) {
  const { pieces, written, replies, earlier } = data;
  if (!pieces.length) return conversation(data, state, t, read);
  const typed = pieces.filter(({ role }) => role === "typed").length;
  const compared = ({ kind, model, text, is_over: isOver, has_ended: hasEnded }) =>
    h(
      "div.card.from-top",
      { "data-reply": kind },
      h("p", h("strong", t(`reply_${kind}`)), " ", h("span.muted", model)),
      text.trim() || !isOver
        ? h("p", h("bdi", text.replaceAll("\n", " ↵ ")), !hasEnded && h("span.muted", " …"))
        : h("p.muted", t("silent")),
    );
  return h(
    "div.stacked",
    headline(t("says", { typed, all: pieces.length }), t(earlier.length ? "all_again" : "try")),
    h(
      "div.chat",
      conversation(data, state, t, read),
      h(
        "div.as-tokens",
        h(
          "p.template.muted",
          ROLES.map((role) => piece({ text: t(`role_${role}`), role })),
        ),
        h(
          "p.template.whole",
          { class: pieces.length > MANY && "many", "data-follows": earlier.length > 0, tabindex: 0 },
          pieces.map(piece),
          written.map(piece),
        ),
      ),
    ),
    h("div.replies", replies.slice(1).map(compared)),
  );
}
