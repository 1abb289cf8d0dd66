// Today's model as the paper's two steps, repeated; beside each layer, its guess at the next word.

import { flip, isOff } from "../../web/controls/widgets.js";
import { availableWidth } from "../../web/draw/available_width.js";
import { isolated } from "../../web/draw/direction.js";
import { h } from "../../web/draw/dom.js";
import {
  arrow,
  box,
  drawing,
  line,
  meter,
  paragraph,
  plain,
  pressable,
  text,
  textWidth,
} from "../../web/draw/draw.js";
import { clipped, headline } from "../../web/draw/large.js";
import { percent } from "../../web/draw/numbers.js";
import { spelled } from "../../web/draw/tokens.js";
import { tabulate } from "../../web/save/save_picture.js";

const STEPS = [
  ["attention", "attends", "head.decoder"],
  ["ffn", "ffn", "ffn.decoder-ffn"],
];

/** As much of the text's end as fits. */
function ending(content, width) {
  const letters = [...content.replaceAll("\n", " ↵ ")].slice(-200); // more than a line holds
  const from = letters.findIndex((_, at) => textWidth(letters.slice(at).join(""), 17) < width - 20);
  return isolated(from > 0 ? `…${letters.slice(from).join("")}` : letters.join(""));
}

/** A switch, which shows that its step can be pressed. */
const knob = (x, y, isOn) => [
  box(x, y - 9, 32, 18, isOn ? "positive" : "before", { rx: 9 }),
  h("circle.blank", { cx: x + (isOn ? 23 : 9), cy: y, r: 6.5 }),
];

export default function stack({ layers, count, intact, is_ours: isOurs }, state, t, read) {
  const { width, narrow } = availableWidth();
  const [left, wide, gap] = narrow ? [22, (width - 22 - 132) / 2, 14] : [70, Math.min(260, width / 4), 40];
  const right = left + 2 * wide + gap + (narrow ? 10 : 50);
  const heads = STEPS.map(([name], index) =>
    paragraph(left + index * (wide + gap), 54, t(`does_${name}`), wide),
  );
  const top = 56 + 15 * Math.max(...heads.map((lines) => lines.length), narrow ? 3 : 2);
  const pitch = layers.length > 4 ? 54 : narrow ? 62 : 72;
  const skips = count - layers.length;
  const rowY = (index) => top + 22 + index * pitch + (skips && index > 1 ? 26 : 0);

  const block =
    (layer, y) =>
    ([name, colour, code], index) => {
      const [x, part] = [left + index * (wide + gap), `${code}.${layer}`];
      const off = isOff(state, part);
      const named = `${t("layer_number", { layer })}: ${t(`step_${name}`)}`;
      return h(
        "g",
        { ...(!state.offline && pressable(() => flip(state, part), named, off)), "data-step": part },
        box(x, y - 19, wide, 38, `kind ${off ? "masked" : colour}`, { rx: 8 }),
        !narrow && !state.offline && knob(x + wide - 44, y, !off),
        text(x + wide / 2, y, t(off ? "step_off" : `step_${name}`), `middle bold ${narrow ? "" : "large"}`),
      );
    };
  const guess =
    (y, isLast) =>
    ([token, p]) => {
      const end = Math.min(width, right + 320);
      const name = token.text === "␣" ? t("space") : spelled(token);
      return [
        text(right, y - 9, plain(clipped(name, end - right - 44, 17)), "big bold"),
        text(end, y - 9, percent(p), "end number bold"),
        meter(right, y + 5, end - right, 11, p, isLast ? "positive" : "before"),
      ];
    };
  const row = ({ layer, guesses }, index) => {
    const [y, isLast] = [rowY(index), layer === count];
    const [first, second] = [left + wide / 2, left + 1.5 * wide + gap];
    const next = !isLast && rowY(index + 1) - 20;
    return [
      text(0, y, narrow ? String(layer) : t("layer_number", { layer }), "muted"),
      STEPS.map(block(layer, y)),
      arrow(left + wide, y, left + wide + gap - 1, y),
      !narrow && arrow(second + wide / 2, y, right - 10, y, "dropped"),
      next &&
        (layers[index + 1].layer > layer + 1
          ? text(
              left + wide + gap / 2,
              (y + next) / 2 + 10,
              t("more_layers", { count: skips }),
              "middle muted",
            )
          : h("path.wire.arrow", { d: `M${second} ${y + 19}V${(y + 17 + next) / 2}H${first}V${next}` })),
      guesses.map(guess(y, isLast)),
    ];
  };
  tabulate(t("picture"), () => ({
    columns: ["", t("so_far"), t("probability")],
    rows: layers.flatMap(({ layer, guesses }) => guesses.map(([token, p]) => [layer, token.text, p])),
  }));
  const [[now], [was]] = [layers.at(-1).guesses, intact];
  const says = () => {
    const values = {
      count,
      token: spelled(now[0]),
      p: percent(now[1]),
      was: spelled(was[0]),
      q: percent(was[1]),
    };
    return t(!read.off ? "says" : now[0].text === was[0].text ? "holds" : "changes", values);
  };
  return h(
    "div.stacked",
    now && was && headline(says(), !state.offline && t(read.off ? "try_on" : "try")),
    drawing(
      { width, fits: width, height: rowY(layers.length - 1) + 24, label: t("picture") },
      text(left, 14, plain(`${ending(read.text + read.target, width - left - 50)} ___`), "big bold"),
      line(left, 33, width, 33, "rule"),
      heads,
      paragraph(right, 54, t("so_far"), width - right),
      layers.map(row),
    ),
    isOurs && h("p.muted", t("ours")),
  );
}
