// One token's way through the paper's figure, with what really happens to it in each part.

import { go } from "../../web/address/link.js";
import { player } from "../../web/controls/player.js";
import { tokenButtons } from "../../web/controls/token_buttons.js";
import { button, prose } from "../../web/controls/widgets.js";
import { availableWidth } from "../../web/draw/available_width.js";
import { h } from "../../web/draw/dom.js";
import { meter } from "../../web/draw/draw.js";
import { firstNumbers, headline } from "../../web/draw/large.js";
import { percent, range, typical } from "../../web/draw/numbers.js";
import { isPart, placeOf, spelled } from "../../web/draw/tokens.js";
import { tabulateVectors } from "../../web/save/save_picture.js";
import { figure } from "./figure.js";
import { about, lights, title } from "./stops.js";

export default function way(data, state, t) {
  const { tokens, stops, followed } = data;
  const { width, narrow } = availableWidth();
  const now = Math.min(state.stop || 1, stops.length) - 1;
  const side = stops[0].side;
  const choose = (index) => go({ side, token: placeOf(tokens[side], index) });
  tabulateVectors(
    t("picture"),
    stops.map((one) => [title(one, t), one.vector]),
  );
  return [
    headline(says(data, t), t("try")),
    h(
      "div.controls.apart",
      { "data-lights": lights(stops[now]) },
      tokenButtons(t("follow"), tokens[side], { chosen: followed[side], choose }),
      player("stop", now + 1, stops.length, 1100, t),
    ),
    h(
      "div.way",
      { class: narrow ? "narrow" : "" },
      figure(data, now, narrow ? width : width * 0.64, t),
      happening(stops, now, t),
    ),
  ];
}

function says({ tokens, stops, followed }, t) {
  const [first, last] = [stops[0], stops.at(-1)];
  const token = spelled(tokens[first.side][followed[first.side]]);
  const best = last.part === "softmax" && last.list[0];
  if (!best) return t("says_plain", { token });
  const fed = spelled(tokens[last.side][followed[last.side]]);
  const values = { token, fed, next: spelled(best.token), share: percent(best.value) };
  if (first.side === last.side) return t(`says_${last.side}`, values);
  return t(isPart(tokens.target) ? "says_both_shown" : "says_both", values);
}

/** The stop where the token is now: what is done to it, and its numbers there. */
function happening(stops, now, t) {
  const stop = stops[now];
  const layers = stops.flatMap((one, index) => (one.layer && one.part === stop.part ? [index] : []));
  const listed = stop.list
    .slice(0, 4)
    .map(({ token, value }) =>
      h(
        "tr",
        h("th", { scope: "row" }, spelled(token)),
        h("td", h("svg", { viewBox: "0 0 150 16", "aria-hidden": true }, meter(0, 0, 150, 16, value))),
        h("td.number", percent(value)),
      ),
    );
  const first = range(Math.min(5, stop.vector.shape[0])).map((index) => stop.vector.at(index));
  return h(
    "aside.happening",
    h("h2", title(stop, t)),
    h("p", prose(about(stops, now, t))),
    h("p.muted", t(stop.top ? "first_highest" : "first_numbers", { count: stop.vector.shape[0] })),
    h(
      "svg",
      { viewBox: "0 0 310 36" },
      firstNumbers(0, 18, first, { cell: 58, limit: 3 * typical(stop.vector) }),
    ),
    listed.length > 0 && [h("p.muted", t(`list_${stop.lists}`)), h("table", h("tbody", listed))],
    layers.length > 1 &&
      h(
        "div.control",
        { role: "group", "aria-label": t("layer") },
        h("span.name", t("layer")),
        h(
          "div.segments",
          layers.map((index, layer) =>
            button(String(layer + 1), () => go({ stop: index + 1 }), { "aria-pressed": index === now }),
          ),
        ),
      ),
  );
}
