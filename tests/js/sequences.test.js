// Seeded random sequences of what learners do, while replies come late, are skipped or are cut off.
// A failure names its seed and its steps. SEEDS sets how many sequences are tried.

import assert from "node:assert/strict";
import { test } from "node:test";
import { isChinese, modelOf, PAGES, rules, tour } from "./server.js";
import { parsed, Tab } from "./tab.js";

const [SEEDS, STEPS] = [Number(process.env.SEEDS ?? 300), 60];
const LINKS = ["", "heads?lang=zh", "train", "output?target=linked", "heads?text=猫 0.&off=linked&layer=9"];

// What goes with what, as docs/using.md promises it.
const WITH_TEXT = ["force", "step", "token"];
const WITH_SENTENCE = [...WITH_TEXT, "target", "right"];
const WITH_MODEL = [...WITH_SENTENCE, "off", "pin", "second", "other", "stop"];
const BOXES = ["text", "target", "second", "other"];

/** Each sentence here is a number of its own and a full stop. Edits only change what follows. */
const sentenceOf = (text) => text?.split(".")[0];

/** A linear congruential generator, with the constants of Numerical Recipes. */
function picker(seed) {
  let state = seed;
  return (options) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return options[Math.floor((state / 2 ** 32) * options.length)];
  };
}

class Learner {
  log = [];
  count = 0; // makes every value that is typed or chosen unlike all others
  madeFor = new Map(); // by value: the text that it was chosen for
  seenWith = new Map(); // by value: the model that the server first showed it with
  waiting = new Set(); // the names chosen since the last answer, keystroke or change of page
  hasEmptied = false;

  constructor(seed) {
    this.pick = picker(Math.imul(seed, 2654435761));
    const link = this.pick(LINKS);
    this.log.push(`open /${link}`);
    this.tab = new Tab(link);
    this.madeFor.set("linked", this.tab.address.query.text);
    this.answeredModel = this.tab.reply.state.model;
  }

  newSentence = () => `${this.pick(["Cat", "猫"])} ${++this.count}.`;

  /** Do it, and see that it holds at once, and that nothing else was lost but what depends on it. */
  #change(changes, where, action) {
    this.log.push(JSON.stringify([changes, where]));
    const { tab } = this;
    const before = tab.address;
    action();
    const { page, query } = tab.address;
    assert.equal(page, where.page ?? before.page);
    for (const [name, value] of Object.entries(changes)) assert.equal(query[name], value?.toString());
    if (where.page !== undefined || "text" in changes) this.waiting.clear();
    for (const name of Object.keys(changes)) this.waiting.add(name);
    if (where.fresh) return this.seenWith.clear();
    const mayGo = [
      ...(where.page === undefined ? [] : [...rules.local, ...WITH_TEXT, "text"]),
      ...(query.text === before.query.text && !("text" in changes) ? [] : WITH_TEXT),
      ...(sentenceOf(query.text) === sentenceOf(before.query.text) && query.text ? [] : WITH_SENTENCE),
      ...("model" in changes ? WITH_MODEL : []),
      ...(before.query.text === "" ? ["text"] : []),
    ];
    for (const name of Object.keys(before.query)) {
      assert.ok(name in query || name in changes || mayGo.includes(name), `${name} was lost`);
    }
  }

  go = (changes, where = {}) => this.#change(changes, where, () => this.tab.link.go(changes, where));

  type(name, value, over) {
    if (!this.tab.reply.has_sentence) return;
    if (name === "text" && !value) this.hasEmptied = true;
    this.#change({ [name]: value }, {}, () => this.tab.link.typed(name, value, over));
  }

  /** A reply changes no box and undoes no choice. It may drop what belonged to another model. */
  deliver = () => {
    const { tab } = this;
    const before = tab.address;
    const boxes = BOXES.map(tab.link.boxText);
    this.log.push(`reply to ${JSON.stringify(tab.unanswered[0])}`);
    tab.deliver();
    const { page, query } = tab.address;
    const { model, text } = tab.reply.state;
    const isAnswer =
      tab.link.answers(tab.reply) || Object.keys(before.query).some((name) => !(name in query));
    const mayGo = (name) =>
      isAnswer &&
      model !== this.answeredModel &&
      !this.waiting.has(name) &&
      rules.dependents.model.includes(name);
    assert.equal(page, before.page);
    for (const [name, value] of Object.entries(before.query)) {
      if (name === "layer" || (mayGo(name) && !(name in query))) continue; // a layer is moved into range
      assert.equal(query[name], value, `a reply changed ${name}`);
      if (BOXES.includes(name)) assert.equal(tab.link.boxText(name), boxes[BOXES.indexOf(name)]);
      if (this.waiting.has(name) && this.madeFor.has(value) && value !== "linked")
        assert.equal(tab.shown[name], value);
    }
    if (!isAnswer || !tab.reply.has_sentence || !text) return;
    this.waiting.clear();
    this.answeredModel = rules.pick_their_model.includes(page) ? null : model;
    if (!this.answeredModel) return;
    for (const value of WITH_MODEL.map((name) => query[name]).filter((one) => this.madeFor.has(one))) {
      if (!this.seenWith.has(value)) this.seenWith.set(value, model);
      assert.equal(model, this.seenWith.get(value), `${value} outlived its model`);
    }
  };

  /** The browser forgets which model an address had, so a learner must wait to be told again. */
  forget() {
    this.seenWith.clear();
    this.waiting.clear();
    this.answeredModel = null;
  }

  traverse(steps) {
    const { browser } = this.tab;
    const url = browser.entries[browser.index() + steps];
    if (!url) return;
    this.log.push(steps < 0 ? "Back" : "Forward");
    browser.traverse(steps);
    this.forget();
    assert.deepEqual(this.tab.address, parsed(url));
  }

  checkNothingIsStale() {
    const { query } = this.tab.address;
    for (const name of WITH_SENTENCE.filter((one) => this.madeFor.has(query[one]))) {
      const same = WITH_TEXT.includes(name) ? (text) => text : sentenceOf;
      assert.equal(same(query.text), same(this.madeFor.get(query[name])), `${name} outlived its sentence`);
    }
  }

  /** Once the last reply is in, it answers the address, and the screen and the address bar agree. */
  rest() {
    this.log.push("wait for everything");
    const { address, reply, shown } = this.tab.settle(this.deliver);
    assert.deepEqual(
      [reply.page, { text: reply.state.text, ...reply.asked.query }],
      [address.page, { text: "", ...address.query }],
    );
    assert.deepEqual(parsed(location.href), address);
    assert.deepEqual(shown, reply.state);
    if (reply.has_sentence) assert.equal(reply.state.model, modelOf(address));
    if (reply.has_sentence && !this.hasEmptied) assert.ok(this.tab.link.boxText("text"));
  }
}

const ACTIONS = {
  edit(learner) {
    const text = learner.tab.link.boxText("text");
    learner.type(
      "text",
      text.includes(".") ? text + (isChinese(text) ? "好" : "s") : learner.newSentence(),
      !text.includes("."),
    );
  },
  erase(learner) {
    const text = learner.tab.link.boxText("text");
    if (/\.[s好]+$/.test(text)) learner.type("text", text.slice(0, -1));
  },
  typeOver: (learner) => learner.type("text", learner.newSentence(), true),
  empty: (learner) => learner.type("text", ""),
  example: (learner) => learner.go({ text: learner.newSentence() }),
  choose(learner) {
    const { text } = learner.tab.address.query;
    if (!text) return;
    const [name, value] = [learner.pick(WITH_MODEL), `choice-${++learner.count}`];
    learner.madeFor.set(value, text);
    if (BOXES.includes(name)) learner.type(name, value);
    else learner.go({ [name]: value });
  },
  layer: (learner) => learner.go({ layer: learner.pick(["1", "2", "6"]) }),
  view: (learner) => learner.go({ view: learner.pick(["one", "another"]) }),
  language: (learner) => learner.go({ lang: learner.pick(["en", "zh"]) }),
  model(learner) {
    learner.go({ model: learner.pick(["en-de", "zh-en", "dates"]), ...learner.pick([{}, { text: null }]) });
    learner.answeredModel = null;
  },
  page: (learner) => learner.go({}, { page: learner.pick(PAGES) }),
  tour(learner) {
    const { page, link } = learner.pick(tour);
    learner.go({ ...link, tour: 1 }, { page, fresh: true });
  },
  back: (learner) => learner.traverse(-1),
  forward: (learner) => learner.traverse(1),
  thereAndBack(learner) {
    const before = learner.tab.address;
    ACTIONS[learner.pick(["example", "tour"])](learner);
    if (JSON.stringify(learner.tab.address) === JSON.stringify(before)) return;
    learner.traverse(-1);
    assert.deepEqual(learner.tab.address, before, "Back did not restore the address");
  },
  reload(learner) {
    learner.log.push("reload");
    dispatchEvent({ type: "keydown", key: "F5" });
    const before = learner.tab.address;
    learner.tab.load();
    learner.forget();
    for (const name of Object.keys(before.query))
      assert.equal(learner.tab.address.query[name], before.query[name]);
  },
  pause(learner) {
    learner.log.push("pause");
    learner.tab.browser.wait(learner.pick([20, 200]));
  },
  reply: (learner) => learner.tab.unanswered.length && learner.deliver(),
  skipReply: ({ tab }) => tab.unanswered.length > 1 && tab.unanswered.shift(),
  connection({ tab, log }) {
    log.push(tab.isConnected ? "disconnect" : "reconnect");
    if (tab.isConnected) tab.disconnect();
    else tab.reconnect();
  },
  rest: (learner) => learner.rest(),
};
const OFTEN = ["edit", "choose", "choose", "page", "pause", "pause", "reply", "reply", "reply", "rest"];

test("whatever a learner does, the address keeps its promises", () => {
  for (let seed = 1; seed <= SEEDS; seed++) {
    const learner = new Learner(seed);
    try {
      for (let step = 0; step < STEPS; step++) {
        ACTIONS[learner.pick([...Object.keys(ACTIONS), ...OFTEN])](learner);
        learner.checkNothingIsStale();
      }
      learner.rest();
    } catch (cause) {
      throw new Error(`Seed ${seed}: ${cause.message}\n${learner.log.join("\n")}`, { cause });
    }
  }
});
