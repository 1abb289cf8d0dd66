// Handing the view to others: its link, a link for an exercise, a file, and the class's address.

import { address, can, openPage } from "../address/link.js";
import { addressIn, ownBase, urlFor } from "../address/urls.js";
import { showDialog } from "../controls/dialog.js";
import { button } from "../controls/widgets.js";
import { h } from "../draw/dom.js";
import { ask } from "../requests/api.js";
import { fileLink } from "../requests/transport.js";

/** All that another browser might decide differently is spelled out. */
function exactAddress({ lang, model }, more) {
  // The address keeps a conversation for the way back to Chat. Other pages must not hand it on unseen.
  const unseen = openPage() === "chat" ? {} : { earlier: null, system: null };
  return addressIn(address({ lang, model, ...unseen, ...more }));
}

export function exactLink(state, base, more = {}) {
  const [page, parameters] = exactAddress(state, more);
  return urlFor(page, new URLSearchParams(parameters), base);
}

export function copyable(label, value, t) {
  const copy = (event) => {
    event.target.previousSibling.select();
    // The newer clipboard needs https, which a laptop in a lecture hall has not.
    if (document.execCommand("copy")) event.target.firstChild.data = t("copied");
  };
  const input = h("input.wide", { readonly: "", value, "aria-label": label });
  return h("div", h("p", h("strong", label)), h("div.controls.tight", input, button(t("copy"), copy)));
}

export async function share(opener, state, classroom, t) {
  const { invitations = [] } = classroom ? await ask("invitations", {}) : {};
  const base = invitations[0]?.url ?? ownBase();
  const [page, parameters] = exactAddress(state);
  showDialog(
    opener,
    t("share"),
    t("close"),
    copyable(t("link_exact"), exactLink(state, base), t),
    copyable(t("link_exercise"), exactLink(state, base, { controls: 0 }), t),
    !classroom && can("classes") && h("p.warn", t("link_local")),
    state.model.startsWith("mine-") && h("p.warn", t("link_private")),
    h("p", h("a", fileLink("export", { ...parameters, page }), t("save_html")), " ", t("save_html_about")),
  );
}

export async function invite(opener, t, chosen = 0) {
  const { invitations = [] } = await ask("invitations", {});
  const { url, code } = invitations[chosen] ?? { url: ownBase(), code: [] };
  const squares = code.flatMap((row, y) => [...row].map((dark, x) => (+dark ? `M${x} ${y}h1v1h-1z` : "")));
  const frame = { viewBox: `-4 -4 ${code.length + 8} ${code.length + 8}`, role: "img", "aria-label": url };
  const others = invitations.map(
    (one, index) => index !== chosen && button(one.url, () => invite(opener, t, index)),
  );
  showDialog(
    opener,
    t("join"),
    t("close"),
    h("p.address", url),
    h("svg.code", frame, h("path", { d: squares.join("") })),
    /^http:\/\/[\d.[]/.test(url) && h("p.muted", t("join_about")), // only for a machine in the room
    h("div.controls", others),
  );
}
