// A training's settings, folded away; and the model that they describe, for the map.

import { go } from "../../web/address/link.js";
import { button, prose, seedBox, select } from "../../web/controls/widgets.js";
import { h } from "../../web/draw/dom.js";

let unfolded = false;

/** `KEY:VALUE,…` as an object. */
const parsed = (changes) =>
  Object.fromEntries(
    changes
      .split(",")
      .filter(Boolean)
      .map((entry) => entry.split(":")),
  );

/** The settings, with the defaults of the design that is `given`. */
const designed = ({ settings: all, designs }, given) =>
  all.map((setting) => ({ ...setting, default: designs[given.design]?.[setting.name] ?? setting.default }));

/** Every setting's value. */
export function valuesOf(data, changes) {
  const given = parsed(changes);
  return Object.fromEntries(designed(data, given).map((one) => [one.name, given[one.name] ?? one.default]));
}

export function settings(data, state, t) {
  const given = parsed(state.set);
  const all = designed(data, given);
  const change = (setting, value) => {
    const entries = Object.entries({ ...given, [setting.name]: value === setting.default ? "" : value });
    go({
      set: entries
        .filter(([, one]) => one !== "")
        .map((entry) => entry.join(":"))
        .join(","),
    });
  };
  const control = (setting) => {
    const { name, options } = setting;
    const value = given[name] ?? setting.default;
    const [label, help] = t(`setting_${name}`);
    const choose = (chosen) => change(setting, String(chosen));
    const words = [...new Set([...options, setting.default])].map((one) => [
      one,
      /^\d/.test(one) ? one : t(`value_${one}`),
    ]);
    return h(
      "label.control",
      { "data-tip": help, "data-setting": name, class: value === setting.default ? "" : "changed" },
      h("span.name", prose(label)),
      name === "seed" ? seedBox(value, choose) : select(words, value, choose),
    );
  };
  unfolded ||= Boolean(state.set);
  const count = all.filter(({ name, default: usual }) => (given[name] ?? usual) !== usual).length;
  return h(
    "details.setter.train-settings",
    // It opens for a link that has settings, and then stays as the learner leaves it.
    { open: unfolded ? "" : null },
    h("summary", count ? t("settings_changed", { count }) : t("settings")),
    h(
      "div.controls.settings",
      all.map(control),
      state.set && button(t("defaults"), () => go({ set: "" }), { class: "text" }),
    ),
  );
}

/** What web/frame/map.js draws in place of the open model. */
export function mapOf(data, changes, t) {
  const values = valuesOf(data, changes);
  const layers = { encoder_layers: data.is_text ? 0 : +values.layers, decoder_layers: +values.layers };
  const design = data.base ?? { ...values, ...layers };
  const [encoder, decoder, base] = [design.encoder_layers, design.decoder_layers, data.base_title];
  const credit = [
    t(encoder ? "map_sizes" : "map_decoder_sizes", { ...design, encoder, decoder }),
    t(base ? "map_goes_on" : "map_random", { base }),
  ];
  return JSON.stringify({ design, credit: credit.join(" ") });
}
