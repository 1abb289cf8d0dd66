// One gap, guessed twice: from the words before it, as GPT does, and from both sides, as BERT does.

import { go } from "../../web/address/link.js";
import { slider } from "../../web/controls/widgets.js";
import { availableWidth } from "../../web/draw/available_width.js";
import { h } from "../../web/draw/dom.js";
import { box, drawing, meter, paragraph, plain, text } from "../../web/draw/draw.js";
import { flow } from "../../web/draw/flow.js";
import { clipped, headline, word, wrapped } from "../../web/draw/large.js";
import { percent, range } from "../../web/draw/numbers.js";
import { spelled } from "../../web/draw/tokens.js";
import { remark, tabulate } from "../../web/save/save_picture.js";

const FAMILIES = ["gpt2", "bert"];

export default function gap(data, state, t) {
  const { width, narrow } = availableWidth();
  const wide = narrow ? width : (width - 16) / 2;
  const [left, both] = FAMILIES.map((family) => data[family].guesses[0]);
  const place = data.earlier + data.gap + 1;
  const part = { first: data.earlier + 1, last: data.earlier + data.words.length, count: data.count };
  const isCut = data.words.length < data.count;
  const standsIn = FAMILIES.some((family) => data[family].stands_in);
  const places = { name: "word", label: t("gap_at"), values: range(data.count - 1).map((at) => at + 2) };
  const says = () => {
    const values = {
      left: spelled(left[0]),
      p: percent(left[1]),
      both: spelled(both[0]),
      q: percent(both[1]),
    };
    return t(
      place === data.count ? "at_the_end" : left[0].text === both[0].text ? "agree" : "differ",
      values,
    );
  };
  const shown = isCut && t(standsIn ? "words_read" : "words_shown", part);
  if (shown) remark(shown);
  const { marks, height } = flow(
    FAMILIES.map((family) => card(data, family, wide, state, t)),
    width,
  );
  return h(
    "div.stacked",
    left && both && headline(says(), !state.offline && t(data.words.length > 2 ? "try" : "try_longer")),
    shown && h("div.controls", !state.offline && slider(places, { word: place }), h("span.muted", shown)),
    drawing({ width, fits: width, height, label: t("picture") }, marks),
  );
}

function card(data, family, width, state, t) {
  const { name, stands_in: standsIn, guesses } = data[family];
  const [title, use] = t(`reads_${family}`);
  const tokens = data.words.map((typed, at) => ({
    text: at === data.gap ? " ? " : clipped(typed, width - 70, 20),
  }));
  const about = paragraph(14, 46, use, width - 28, "muted");
  const { places, bottom } = wrapped(tokens, 14, 50 + 15 * about.length, width - 28);
  const one = (token, at) => {
    const { x, y, width: wide, tall } = places[at];
    const isUnseen = family === "gpt2" && at > data.gap;
    const choose = data.earlier + at > 0 && !state.offline && (() => go({ word: data.earlier + at + 1 }));
    return [
      word(token, places[at], { chosen: at === data.gap, choose, style: isUnseen ? "future" : "" }),
      isUnseen && box(x - wide / 2, y - tall / 2, wide, tall, "masked", { rx: 8, "pointer-events": "none" }),
    ];
  };
  const guess = ([token, p], rank) => {
    const y = bottom + 56 + 32 * rank;
    return [
      text(122, y, plain(clipped(spelled(token), 108, 17)), `end big ${rank ? "" : "bold"}`),
      meter(132, y - 10, width - 204, 20, p, rank ? "before" : "positive"),
      text(width - 14, y, percent(p), `end large number ${rank ? "" : "bold"}`),
    ];
  };
  const whose = t(standsIn ? `stand_in_${family}` : "run_by", { name, tried: data.tried });
  const foot = paragraph(14, bottom + 218, whose, width - 28);
  const height = bottom + 222 + 15 * Math.max(2, foot.length);
  tabulate(title, () => ({
    columns: ["", t("probability")],
    rows: guesses.map(([token, p]) => [token.text, p]),
  }));
  const marks = [
    box(0, 0, width, height, "zone", { rx: 10, "data-spot": family }),
    text(14, 22, title, "big bold"),
    about,
    tokens.map(one),
    text(14, bottom + 24, t("guesses"), "bold"),
    guesses.map(guess),
    foot,
  ];
  return { marks, width, height };
}
