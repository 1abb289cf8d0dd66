// The frame of an exported file: a heading, the sentence and its output, and the scene's views.

import { go, handle, heard } from "../address/link.js";
import { button } from "../controls/widgets.js";
import { h, patch } from "../draw/dom.js";
import { showTip } from "../draw/light.js";
import { listInFiles } from "../save/save_picture.js";
import { show } from "../show.js";
import { expand } from "./rounded.js";

const main = document.getElementById("scene");
const [top, below] = ["header", "div"].map((tag) => main.appendChild(document.createElement(tag)));
let scenes;
let scene;

function heading(notice = "") {
  const { title, state, output, words } = scene;
  const languages = new Map(scenes.map((one) => [one.state.lang, one.words]));
  languages.delete(state.lang);
  const others = [...languages].map(([lang, { language_name, language_tag }]) =>
    button(language_name, () => go({ lang }), { lang: language_tag }),
  );
  top.className = "lab";
  patch(
    top,
    [
      h(
        "div.controls.apart",
        title ? h("h1", title) : h("p.muted", words.recorded_file),
        h("span.warn", { role: "status" }, notice),
        h("div.controls.tight", others),
      ),
      h("div.pair", output !== null && [h("div", h("p", state.text)), h("div.after", h("p", output))]),
      title && h("p.muted", words.recorded_file),
    ].filter(Boolean),
  );
}

/** Show the last scene whose parameters are all in `query`. A revealed step follows its question. */
async function open(query) {
  const fits = (one) => Object.entries(one.query).every(([name, value]) => String(query[name]) === value);
  scene = scenes.findLast(fits) ?? scenes[0];
  const { state, words, views } = scene;
  document.documentElement.lang = words.language_tag;
  listInFiles([]); // until this scene's notes, if it has any, are drawn
  heading();
  scrollTo(0, 0);
  while (below.children.length > views.length) below.lastChild.remove();
  while (below.children.length < views.length) below.append(document.createElement("div"));
  const link = { state, query: scene.query };
  heard(link);
  await Promise.all(
    views.map((view, index) =>
      show(below.children[index], { ...view, data: view.data ?? scenes[0].views[index].data, link, words }),
    ),
  );
}

/** In a notebook the page is in a frame, which is kept as tall as the page. */
function fitFrame() {
  const fit = () => {
    const { height } = document.body.getBoundingClientRect();
    if (height) frameElement.style.height = `${Math.ceil(height)}px`; // a hidden frame has none
  };
  document.documentElement.classList.add("framed");
  document.documentElement.onpointerleave = ({ pointerType }) => pointerType === "mouse" && showTip("");
  addEventListener("lab-drawn", () => new ResizeObserver(fit).observe(document.body), { once: true });
}

export async function start(given) {
  scenes = given;
  if (frameElement) fitFrame();
  await expand(scenes.map(({ views }) => views));
  const holds = (view) => scenes[0].views.some(({ data }) => data.tabs?.includes(view));
  handle({ open, holds, refuse: () => heading(scene.words.needs_app) });
  await open(scenes[0].query);
}
