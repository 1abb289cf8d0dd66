// What has been said, and the box for the next message. The newest message is the page's sentence.

import { go } from "../../web/address/link.js";
import { button } from "../../web/controls/widgets.js";
import { h } from "../../web/draw/dom.js";
import { progress as progressLine } from "../../web/frame/writing.js";

let draft = ""; // not in the address, since each keystroke would then interrupt the reply

function setDraft(text) {
  draft = text;
  document.querySelector("[data-next-message]").value = text;
}

export function conversation({ earlier, replies: [reply], progress }, state, t, read) {
  const message = read.text.trim() ? [read.text] : [];
  const said = [...earlier, ...message, ...(reply ? [reply.text] : [])];
  const isCurrent = state.text === read.text && state.earlier === read.earlier;
  const canSend = isCurrent && (reply || !message.length);

  // The model is named, or else a message in another language might bring another one.
  const moveTo = (turns, text) =>
    go({ earlier: turns.length ? JSON.stringify(turns) : null, text, stopped_at: null, model: read.model });

  function send(event) {
    event.preventDefault();
    if (!canSend || !draft.trim()) return;
    const text = draft;
    setDraft("");
    moveTo(said, text);
  }

  function takeBack() {
    if (!draft.trim()) setDraft(read.text);
    moveTo(earlier.slice(0, -2), earlier.at(-2));
  }

  function startAnew() {
    moveTo([], "");
    document.querySelector('[data-box="text"]').focus();
  }

  function bubble(text, at) {
    const isNewest = reply && at === said.length - 1;
    const silence = isNewest && !reply.is_over ? "…" : t("silent");
    return h(
      "p",
      { "data-speaker": at % 2 ? "model" : "learner", "data-reply": isNewest ? reply.kind : null },
      text.trim() || h("span.muted", silence),
    );
  }

  const disabledUnless = (able) => ({ disabled: able ? null : "" });
  return h(
    "div.conversation",
    h("p", h("strong", t("reply_templated")), " ", h("span.muted", read.model)),
    h(
      "div.said",
      { "data-follows": true, tabindex: 0, role: "group", "aria-label": t("conversation") },
      said.map(bubble),
    ),
    h("div", progress && progressLine(progress, state, t)),
    !state.offline &&
      h(
        "form.setter",
        { onsubmit: send },
        h("input", {
          "data-next-message": "",
          "aria-label": t("next_message"),
          placeholder: t("next_message"),
          autocomplete: "off",
          enterkeyhint: "send",
          value: draft,
          oninput(event) {
            draft = event.target.value;
          },
        }),
        h("button.primary", { type: "submit", ...disabledUnless(canSend) }, t("send_message")),
        button(t("take_back"), takeBack, disabledUnless(isCurrent && earlier.length)),
        button(t("start_anew"), startAnew),
      ),
  );
}
