// What the top would have given, had each layer been the last.

import { go } from "../../web/address/link.js";
import { tokenButtons } from "../../web/controls/token_buttons.js";
import { availableWidth } from "../../web/draw/available_width.js";
import { barTable } from "../../web/draw/bar_table.js";
import { chance } from "../../web/draw/chance_bars.js";
import { isolated } from "../../web/draw/direction.js";
import { h } from "../../web/draw/dom.js";
import { plain } from "../../web/draw/draw.js";
import { clipped, headline } from "../../web/draw/large.js";
import { fixed, range } from "../../web/draw/numbers.js";

export default function topLayers({ columns, layers, are_chances: areChances, tokens, chosen }, state, t) {
  if (!columns.length) return [];
  const { width } = availableWidth();
  const [shown, [name, values]] = [areChances ? chance : fixed, columns[0]];
  const ends = {
    name: isolated(clipped(name, 420, 15)),
    first: shown(values[0]),
    last: shown(values.at(-1)),
  };
  const limit = areChances ? 1 : Math.max(0, ...columns.flatMap(([, own]) => own).filter(Number.isFinite));
  const column = ([title, own]) => ({
    title: plain(clipped(title, (width - 96) / columns.length - 8, 13)),
    values: own,
    shown,
    limit,
  });
  return h(
    "div.stacked",
    headline(t("says_layers", ends)),
    tokens.length > 0 &&
      !state.offline &&
      tokenButtons(t("which_token"), tokens, { chosen, choose: (at) => go({ token: at + 1 }) }),
    barTable({
      label: t("stage_layers")[0],
      tokens: range(layers).map((layer) => ({ text: t("layer_number", { layer: layer + 1 }) })),
      columns: columns.map(column),
      width,
    }),
  );
}
