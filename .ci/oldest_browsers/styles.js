// The features that a style sheet uses.

import { parse, walk } from "css-tree";
import { byName, tables } from "./tables.js";

const { properties, selectors, types, "at-rules": atRules } = tables.css;
const functions = byName(types, properties);
const units = byName(types.length, types.angle, types.resolution);
const insideAtRules = byName(atRules);

/** Call `use(line, name, features)` for each. `context` is "declarationList" for a style attribute. */
export function readStyles(source, use, context = "stylesheet") {
  walk(parse(source, { positions: true, parseCustomProperty: true, context }), function (node) {
    const uses = (name, ...features) => use(node.loc.start.line, name, features);
    const { type, name } = node;
    if ((type === "Rule" || type === "Atrule") && this.rule) uses("nesting", selectors.nesting);
    // The parser leaves a nested rule unread unless it starts with &.
    if (type === "Raw" && node.value.includes("{")) uses("nesting", selectors.nesting);
    if (type === "Atrule") uses(`@${name}`, atRules[name]);
    if (type === "Feature") uses(name, ...insideAtRules(name));
    if (type === "FeatureFunction")
      uses(`${node.feature}()`, atRules.container.style_queries_for_custom_properties);
    if (type === "PseudoClassSelector" || type === "PseudoElementSelector") uses(`:${name}`, selectors[name]);
    if (type === "Nth" && node.selector) uses(":nth-child(… of …)", selectors["nth-child"].of_syntax);
    if (type === "Dimension") uses(node.unit, ...units(node.unit));
    if (type === "Declaration") uses(node.property, properties[node.property]);
    if (type === "Function") {
      uses(`${name}()`, ...functions(name));
      if (node.children.first?.name === "from") uses(`${name}(from …)`, types.color[name]?.relative_syntax);
    }
    if (type === "Identifier" && this.declaration) {
      const { property } = this.declaration;
      uses(`${property}: ${name}`, properties[property]?.[name], types.global_keywords[name]);
    }
  });
}
