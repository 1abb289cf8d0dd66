// Writing one step: its words, a question to predict, and its views.

import { button, select } from "../controls/widgets.js";
import { h } from "../draw/dom.js";
import { dropDraft, keepDraft } from "./drafts.js";
import { optionsIn, RightOption } from "./right_option.js";

/** As the server takes it: with nothing of a question that was emptied. */
function finished(step) {
  const { options: _, answer, because, reveal, ...plain } = step;
  if (!step.question?.trim()) return plain;
  const options = optionsIn(step);
  return { ...plain, options, because, reveal, answer: answer <= options.length ? answer : undefined };
}

async function keep(panel, t) {
  const { at, was, step } = panel.form;
  let isKept;
  if (panel.lesson) {
    const steps = panel.lesson.content.step;
    // Another tab may have moved the step, or deleted it.
    const written = steps.map((one) => JSON.stringify(one));
    const place = was && written[at] === was ? at : written.indexOf(was);
    isKept = await panel.change({
      step: steps.toSpliced(place < 0 ? steps.length : place, 1, finished(step)),
    });
  } else {
    isKept = await panel.create({ title: t("untitled"), language: panel.state.lang, step: [finished(step)] });
  }
  if (isKept) close(panel);
}

function close(panel) {
  dropDraft(panel.form);
  panel.form = null;
}

export function stepForm(panel, t) {
  const { form, list, does } = panel;
  const { at, step } = form;
  const set = (changes) => {
    Object.assign(step, changes);
    keepDraft(form, panel.lesson?.name ?? "");
    panel.draw();
  };
  form.right ??= new RightOption(step);
  const setOptions = (options) => set({ answer: form.right.after(step, options), options });
  const setAnswer = (number) => {
    form.right = null;
    set({ answer: Number(number) || undefined });
  };
  const labelled = (name, control) => h("label.field", h("span.name", t(name)), control);
  const box = (tag, name, more) =>
    labelled(
      name,
      h(tag, {
        value: step[name],
        maxlength: 4000,
        oninput: (e) => set({ [name]: e.target.value }),
        ...more,
      }),
    );
  const into = does((name) => {
    panel.lesson = null;
    if (form.id) keepDraft(form, name);
    return name && panel.open(name);
  });
  const lessons = [...list.own.map(({ name, title }) => [name, title]), ["", t("new")]];
  if (panel.lesson && !list.own.some(({ name }) => name === panel.lesson.name)) {
    lessons.unshift([panel.lesson.name, panel.lesson.content.title]);
  }
  const answers = [
    ["", t("no_answer")],
    ...optionsIn(step).map((words, index) => [String(index + 1), words]),
  ];
  const onsubmit = (event) => {
    event.preventDefault();
    does(() => panel.form === form && keep(panel, t))();
  };
  form.asks ??= Boolean(step.question); // as it was opened; after that the fold is the writer's
  const body = h(
    "form.stacked",
    { onsubmit },
    at === null && labelled("into", select(lessons, panel.lesson?.name ?? "", into)),
    box("input", "title", { maxlength: 200, required: "" }),
    box("textarea", "note", { rows: 3 }),
    h(
      "details",
      { open: form.asks ? "" : null },
      h("summary", t("more")),
      h(
        "div.stacked",
        box("input", "question"),
        box("textarea", "options", {
          rows: 3,
          value: step.options?.join("\n"),
          oninput: (event) => setOptions(event.target.value.split("\n")),
        }),
        labelled("answer", select(answers, String(step.answer ?? ""), setAnswer)),
        box("textarea", "because", { rows: 2 }),
        at === null ? h("p.muted", t("reveal_about")) : revealing(panel, step, set, t),
      ),
    ),
    box("input", "cue"),
    h(
      "div.controls",
      h(
        "label.control",
        h("span.name", t("length")),
        h("input.seed", {
          type: "number",
          min: 0,
          max: 1000,
          step: "any",
          value: step.minutes,
          oninput: (event) => set({ minutes: Number(event.target.value) || undefined }),
        }),
      ),
      h("span", t("view", { page: list.pages[step.page || "start"] })),
      step.link !== panel.view &&
        button(t("take_view"), () =>
          set({ page: panel.pageOnScreen, link: panel.view, reveal: undefined, spot: undefined }),
        ),
    ),
    step.link === panel.view && panel.state.model.startsWith("mine-") && h("p.warn", t("private")),
    h(
      "div.controls.tight",
      h("button.primary", t("save")),
      button(
        t("cancel"),
        does(() => panel.form && close(panel)),
      ),
    ),
  );
  return { title: at === null ? t("add_title") : t("edit_title", { number: at + 1 }), body };
}

/** The picture that goes with the answer, which must be of the same page. */
function revealing(panel, { page, reveal }, set, t) {
  const changes =
    typeof reveal === "string"
      ? t("take_reveal")
      : t("has_reveal", {
          changes: Object.entries(reveal ?? {})
            .map((pair) => pair.join(" = "))
            .join(", "),
        });
  return h(
    "div.controls.tight",
    reveal && [h("span", changes), button(t("drop_reveal"), () => set({ reveal: undefined }))],
    reveal !== panel.view &&
      page === panel.pageOnScreen &&
      button(t("take_reveal"), () => set({ reveal: panel.view })),
    !reveal && page !== panel.pageOnScreen && h("span.muted", t("reveal_about")),
  );
}
