// A Chinese sentence and its English, as characters, as bytes, and as tokens made of those bytes.

import { half } from "../../web/draw/amounts.js";
import { h } from "../../web/draw/dom.js";
import { box, drawing, plain, text } from "../../web/draw/draw.js";
import { headline } from "../../web/draw/large.js";
import { range, sum } from "../../web/draw/numbers.js";
import { counted, whole } from "../../web/draw/units.js";
import { apartFromTheRun, remark, tabulateTokens } from "../../web/save/save_picture.js";

const UNIT = 21; // a byte's width

const hex = (byte) => byte.toString(16).toUpperCase().padStart(2, "0");
const bytesOf = ({ characters }) => sum(characters.map(([, bytes]) => bytes.length));

export default function bytes({ texts, own, undrawn, name, size, chinese }, _state, t) {
  apartFromTheRun();
  const [zh, en] = texts;
  const cost = (one) => (name ? counted(t, "tokens", one.tokens.length) : counted(t, "bytes", bytesOf(one)));
  const values = { name, characters: counted(t, "characters", zh.characters.length), cost: cost(zh) };
  const says = [t(name ? "says" : "says_bytes", values), name && en && t("english", { cost: cost(en) })];
  const titles = [t("chinese"), t(own ? "translated" : "meaning")];
  const cut = undrawn > 0 && t("beginning", { count: undrawn });
  if (cut) remark(cut);
  return [
    headline(says.filter(Boolean).join(" "), t(own ? "try" : "example")),
    cut && h("p.muted", cut),
    h(
      "div.two-columns",
      texts.map((one, index) => picture(one, titles[index], t)),
    ),
    h("p.big", name ? t("why", { name, size: whole(size), chinese: whole(chinese) }) : t("key")),
  ];
}

function picture(spelling, title, t) {
  const { characters, tokens } = spelling;
  const [width, pitch] = [half(), tokens ? 86 : 64];
  // The token that each byte is in, from 1.
  const owners = tokens?.flatMap((size, index) => range(size).map(() => index + 1)) ?? [];
  let [x, y, first] = [0, 52, 0];
  const places = []; // of each byte
  const character = ([letter, bytes]) => {
    if (x + bytes.length * UNIT > width) [x, y] = [0, y + pitch];
    const left = x;
    places.push(...bytes.map((_, index) => [left + index * UNIT, y]));
    x += bytes.length * UNIT;
    return [
      box(left + 1, y, bytes.length * UNIT - 2, 50, "ground", { rx: 4 }),
      text((left + x) / 2, y + 16, plain(letter.trim() || "␣"), "middle big"),
      bytes.map((byte, index) => text(left + (index + 0.5) * UNIT, y + 39, hex(byte), "middle small")),
    ];
  };
  const cells = characters.map(character);
  // A bar under each token's bytes; two bars for a token that goes on in the next line.
  const bars = places.map(([left, top], index) => {
    if (!tokens || (owners[index + 1] === owners[index] && places[index + 1]?.[1] === top)) return null;
    const from = places[first][0];
    first = index + 1;
    return [
      box(from + 1, top + 53, left + UNIT - from - 2, 20, "positive", { rx: 5 }),
      text((from + left + UNIT) / 2, top + 63, String(owners[index]), "middle small inverse bold"),
    ];
  });
  const counts = [
    counted(t, "characters", characters.length),
    counted(t, "bytes", places.length),
    tokens && counted(t, "tokens", tokens.length),
  ];
  tabulateTokens(
    title,
    characters.map(([letter]) => ({ text: letter })),
    { "UTF-8": characters.map(([, bytes]) => bytes.map(hex).join(" ")) },
  );
  return drawing(
    { width, fits: width, height: y + pitch - 8, label: title },
    text(0, 10, title, "muted"),
    text(0, 32, counts.filter(Boolean).join(" → "), "large bold"),
    cells,
    bars,
  );
}
