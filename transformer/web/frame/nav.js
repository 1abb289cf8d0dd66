// The links to the pages, and the buttons for language, tour, glosses, presenting and sharing.

import { go, linkTo, preview, query } from "../address/link.js";
import { button, menu } from "../controls/widgets.js";
import { h } from "../draw/dom.js";
import { invite, share } from "../save/share.js";
import { classPlace, lessonButtons } from "../teaching/bar.js";
import { leftAt, openStep, position } from "../teaching/steps.js";

const narrow = matchMedia("(width < 900px)");
narrow.addEventListener("change", () => preview({}));

document.querySelector('link[rel~="icon"]').href = new URL("../icon.svg", import.meta.url);

addEventListener("keydown", (event) => {
  if (event.key === "Escape") document.querySelector('[data-present][aria-pressed="true"]')?.click();
});

/** The open section shows its pages, and each other is a menu. On a phone all are menus. */
function section([name, pages], index, page) {
  const links = pages.map(([slug, title], number) =>
    h(
      "a",
      { ...linkTo({}, { page: slug }), "aria-current": slug === page ? "page" : null },
      h("span", index === 0 && number > 0 && h("span.chapter", String(number)), title),
    ),
  );
  const open = pages.find(([slug]) => slug === page);
  if (open && !narrow.matches) return h("div.section.open", h("span.name", name), links);
  return h(
    "div.section",
    { "data-open": open && "" },
    menu(`lab-section-${index}`, open?.[1] ?? name, links),
  );
}

export default function nav({ sections, page, languages, classroom, course }, state, t, read) {
  const { steps } = languages.find(({ code }) => code === read.lang);
  const toggle = (name, more) =>
    button(t(name), () => go({ [name]: 1 - state[name] }), { "aria-pressed": state[name] === 1, ...more });
  const step = Math.min(leftAt() || 1, steps.length);
  const tour = step > 1 ? t("resume_tour", { step, steps: steps.length }) : t("take_tour");
  const speak = (other) => {
    const now = position();
    // A step's example is in the tour's language, so the step is opened anew.
    if (other.steps && steps[now.number - 1]?.link.text === query().get("text")) {
      openStep(other.steps, now.number, { ...state, lang: other.code }, { reveal: now.revealed });
    } else go({ lang: other.code, ...(query().get("text") === "" && { model: state.model }) });
  };
  const others = languages
    .filter(({ code }) => code !== read.lang)
    .map((other) => button(other.name, () => speak(other), { lang: other.tag }));
  return h(
    "div.bar",
    h(
      "nav",
      { "aria-label": t("chapters") },
      sections.map((one, index) => section(one, index, page)),
    ),
    h(
      "div.tools",
      h("span.brand", "Attention Lab"),
      others.length > 2 ? menu("lab-languages", t("language"), others) : others,
      !state.tour &&
        !read.lesson &&
        button(tour, () => openStep(steps, step, read), { class: `invite ${leftAt() ? "" : "primary"}` }),
      toggle("gloss", { "data-tip": t("gloss_help") }),
      toggle("present", { "data-present": "", "data-tip": t("present_help") }),
      button(t("share"), (event) => share(event.target, state, classroom, t)),
      classroom && button(t("class_address"), (event) => invite(event.target, t), { class: "joins" }),
      lessonButtons(course, state),
    ),
    classPlace(course, classroom, state),
  );
}
