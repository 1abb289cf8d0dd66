// The target shifted right, and a test of the causal mask: change a late word, watch the others.

import { arrow, box, drawing, line, stage, text, upright } from "../../web/draw/draw.js";
import { extent, fixed } from "../../web/draw/numbers.js";
import { chip, spreadRows } from "../../web/draw/tokens.js";
import { tabulateTokens } from "../../web/save/save_picture.js";

const LEFT = 250;

export default function future({ tokens, swapped, at, change }, state, t) {
  const glossed = state.gloss === 1;
  const { places, right } = spreadRows([tokens.target, tokens.predicted, swapped], LEFT, 1100 - LEFT, {
    glossed,
    least: 44,
  });
  const most = extent(change);
  const column = (place, index) => {
    const [moved, early] = [change.at(index), index < at];
    return [
      chip(tokens.target[index], place, 40, { name: `t${index}`, glossed }),
      arrow(place.x, 74, place.x, 104),
      chip(tokens.predicted[index], place, 124, { name: `t${index}`, style: "written" }),
      chip(swapped[index], place, 222, { name: `t${index}`, chosen: index === at }),
      upright(
        place.x,
        396,
        26,
        100,
        moved / most,
        early ? "after" : "before",
        moved === 0 ? "0" : fixed(moved, 3),
        `number ${early ? "bold" : ""}`,
      ),
    ];
  };
  const leaked = change.list.slice(0, at).some((value) => value > 0);
  const texts = (all) => all.map((token) => token.text);
  tabulateTokens(t("picture"), tokens.target, {
    [t("stage_expected")[0]]: texts(tokens.predicted),
    [t("stage_swap")[0]]: texts(swapped),
    [t("stage_moved")[0]]: change,
  });
  return drawing(
    { width: right, height: 440, label: t("picture"), spot: "future" },
    at > 0 && box(LEFT, 262, places[at].x - places[at].width / 2 - LEFT - 4, 170, "zone", { rx: 8 }),
    [
      ["fed", 24],
      ["expected", 112],
      ["swap", 208],
      ["moved", 316],
    ].map(([name, y], index) => stage(0, y, index + 1, t(`stage_${name}`), LEFT - 26)),
    line(0, 178, Math.max(right, 1100), 178, "rule"),
    line(LEFT, 396, Math.max(right, 1100), 396, "rule"),
    places.map(column),
    at > 0 &&
      change.list.slice(0, at).every(Number.isFinite) &&
      text(LEFT + 12, 416, t(leaked ? "leaked" : "sealed"), `bold ${leaked ? "warn" : ""}`),
  );
}
