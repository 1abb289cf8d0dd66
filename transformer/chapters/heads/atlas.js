// The Heads page for a file or a notebook: all kinds of attention at once, with a choice of kind.

import { choice } from "../../web/controls/widgets.js";
import { h } from "../../web/draw/dom.js";
import sameHead from "./head.js";
import heads from "./heads.js";

export default function atlas({ grids, pinned }, state, t, read) {
  const options = Object.keys(grids).map((kind) => [kind, t(`kind_${kind}`)]);
  return [
    h("div.controls", choice({ name: "kind", label: t("kind"), options }, state)),
    heads(grids[state.kind], state, t),
    pinned[state.kind] && sameHead({ grids: [pinned[state.kind], grids[state.kind]] }, state, t, read),
  ];
}
