// One sentence in two orders, through the model with its positions and without them.

import { go } from "../../web/address/link.js";
import { availableWidth } from "../../web/draw/available_width.js";
import { isolated } from "../../web/draw/direction.js";
import { h } from "../../web/draw/dom.js";
import { box, downCurve, drawing, paragraph, plain, text } from "../../web/draw/draw.js";
import { clipped, firstNumbers, headline, word, wrapped } from "../../web/draw/large.js";
import { extent } from "../../web/draw/numbers.js";
import { indexOf, placeOf, spelled } from "../../web/draw/tokens.js";
import { tabulateVectors } from "../../web/save/save_picture.js";

const SIDES = ["first", "second"];
const HEIGHT = 262; // of a panel

export default function order(data, state, t) {
  const { width, narrow } = availableWidth();
  const { sentences, twins, panels } = data;
  const at = indexOf(sentences[0], state.token, data.opening);
  const followed = [at, twins[at]];
  const top = twoSentences(data, followed, width, state.gloss === 1);
  const stacked = narrow || panels.length === 1;
  const wide = stacked ? width : (width - 14) / 2;
  const tall = HEIGHT - (panels[0].outputs.length ? 0 : 78) + (wide < 420 ? 16 : 0);
  const drawn = panels.map((one, index) => {
    const [x, y] = stacked ? [0, index * (tall + 10)] : [index * (wide + 14), 0];
    return h(
      "g",
      { transform: `translate(${x} ${top.bottom + 12 + y})`, "data-verdict": one.verdict },
      box(0, 0, wide, tall, "zone", { rx: 14, "data-spot": one.positions ? "on" : "off" }),
      panel(one, followed, spelled(sentences[0][at]), wide, tall, t),
    );
  });
  const verdicts = panels.map(({ verdict }) => verdict).join(" ");
  const finding = {
    "really_changed only_permuted": "needs_positions",
    "really_changed told_by_mask": "needs_less",
    only_permuted: "has_none",
  }[verdicts];
  const height = top.bottom + 2 + (stacked ? panels.length : 1) * (tall + 10);
  return [
    panels[0].verdict && headline(t(finding ?? panels[0].verdict), t("try")),
    drawing({ width, fits: width, height, label: t("picture"), spot: "order" }, top.marks, drawn),
    data.only_here && h("p.muted", t("only_here")),
  ];
}

/** Both sentences, with a line from each token to its place in the other. */
function twoSentences({ sentences, twins }, followed, width, glossed) {
  const centred = (tokens, top, options) => {
    const { right, places } = wrapped(tokens, 1, top, width - 2, options);
    const oneLine = places.at(-1).y === places[0].y;
    return { ...wrapped(tokens, oneLine ? (width - right) / 2 : 1, top, width - 2, options), oneLine };
  };
  const upper = centred(sentences[0], 2, { glossed });
  const lower = centred(sentences[1], upper.bottom + 36, {});
  const link = (twin, at) => {
    if (twin === null || !(at === followed[0] || (upper.oneLine && lower.oneLine))) return null;
    const [from, to] = [upper.places[at], lower.places[twin]];
    const start = upper.oneLine ? upper.bottom : from.y + from.tall / 2;
    const d = downCurve(from.x, start, to.x, to.y - to.tall / 2);
    return h("path.wire", { d, class: at === followed[0] ? "first thick" : "", "data-lit": `s${at}` });
  };
  const chips = [upper, lower].map(({ places }, side) =>
    sentences[side].map((token, index) => {
      const own = side ? twins.indexOf(index) : index;
      return word(token, places[index], {
        name: own >= 0 ? `s${own}` : null,
        chosen: index === followed[side],
        choose: own >= 0 && (() => go({ token: placeOf(sentences[0], own) })),
        style: SIDES[side],
      });
    }),
  );
  return { marks: [twins.map(link), chips], bottom: lower.bottom };
}

function panel({ positions, numbers, outputs, verdict }, followed, name, width, height, t) {
  const tight = width < 420;
  const title = t(positions ? "positions_on" : "positions_off");
  const vectors = followed.flatMap((at, side) => (at === null ? [] : numbers[side].at(at)));
  const [cell, limit] = [tight ? 46 : 60, extent(...vectors)];
  const same = ["only_permuted", "same_order", "one_token"].includes(verdict);
  const dot = (side, y) => h("circle", { class: SIDES[side], cx: 22, cy: y, r: 6 });
  const rows = vectors.map((vector, side) => [
    dot(side, 86 + 38 * side),
    firstNumbers(36, 86 + 38 * side, vector.list, { cell, limit }),
  ]);
  const wrote = outputs.map((output, side) => [
    dot(side, 186 + 26 * side),
    text(36, 186 + 26 * side, plain(isolated(clipped(output.replace(/\s+/g, " "), width - 70, 17))), "big"),
  ]);
  tabulateVectors(
    title,
    vectors.map((vector, side) => [`${name} ${side + 1}`, vector]),
  );
  const mark = verdict === "really_changed" || verdict === "told_by_mask" ? "different" : same && "identical";
  return [
    text(16, 24, title, "huge bold"),
    text(16, 54, [clipped(t("comes_out", { word: name }), width - 30, 13)], "muted"),
    rows,
    mark &&
      text(58 + 4 * cell, 105, t(mark), `bold ${tight ? "large" : "huge"} ${same ? "second" : "first"}`),
    outputs.length > 0 && [text(16, 161, t(positions ? "it_writes" : "it_writes_blind"), "muted"), wrote],
    verdict &&
      paragraph(16, height - (tight ? 36 : 20), t(`short_${verdict}`), (width - 32) * 0.8, "large bold"),
  ];
}
