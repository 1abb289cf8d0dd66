// Choosing which token of an output a page is about.

import { go } from "../address/link.js";
import { placeOf } from "../draw/tokens.js";
import { tokenButtons } from "./token_buttons.js";

export const stepButtons = ({ tokens, step }, label, offered, alsoSets = {}) =>
  tokens.length > 0 &&
  tokenButtons(label, tokens, {
    chosen: step,
    choose: (index) => go({ step: placeOf(tokens, index), query: null, ...alsoSets }),
    offered,
  });
