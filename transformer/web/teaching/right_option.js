// Keeps hold of a question's right option while the lines of its options are edited.

const linesOf = (step) => (step.options ?? []).map((line) => line.trim());

export const optionsIn = (step) => linesOf(step).filter(Boolean);

export class RightOption {
  #line; // where it is among the lines, blank ones included, or -1
  #wordings; // all that it has said, by which it is found again once the lines have moved

  constructor(step) {
    const filled = linesOf(step).flatMap((line, index) => (line ? [index] : []));
    this.#line = filled[step.answer - 1] ?? -1;
    this.#wordings = this.#line < 0 ? [] : [linesOf(step)[this.#line]];
  }

  /** Its number, from 1, once the step's options are these lines. */
  after(step, options) {
    const [old, now] = [linesOf(step), linesOf({ options })];
    const isInPlace = old.length === now.length && now.filter((line, at) => line !== old[at]).length <= 1;
    if (!isInPlace || !old[this.#line]) {
      const others = old.filter((_, at) => at !== this.#line);
      const known = [old[this.#line], ...this.#wordings.filter((words) => !others.includes(words))];
      const found = now.indexOf(known.find((words) => words && now.includes(words)));
      if (found >= 0 || !isInPlace) this.#line = found;
    }
    if (!now[this.#line]) return undefined;
    this.#wordings.push(now[this.#line]);
    return now.slice(0, this.#line + 1).filter(Boolean).length;
  }
}
