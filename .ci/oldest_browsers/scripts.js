// The features that a script uses. Types are not known, so `x.name` may mean any feature of that name.

import { parse } from "acorn";
import { ancestor } from "acorn-walk";
import { readStyles } from "./styles.js";
import { byName, tables } from "./tables.js";

const { api, css, html, svg } = tables;
const { builtins } = tables.javascript;
const members = byName(api, builtins);
const builtinMethods = byName({ ...builtins, Iterator: {} });
const attributes = byName(html.global_attributes, html.elements, svg);
const ITERATORS = ["keys", "values", "entries", "matchAll"];
const INSTANCES = { document: "Document", navigator: "Navigator", crypto: "Crypto", window: "Window" };

const isIterator = (node) =>
  node.type === "CallExpression" &&
  ITERATORS.includes(node.callee.property?.name) &&
  node.callee.object.name !== "Object";

/** Call `use(line, name, features)` for each. Syntax after ES2023 does not parse. */
export function readScript(source, use) {
  const declared = new Set();
  const tree = parse(source, { ecmaVersion: 2023, sourceType: "module", locations: true });
  const declare = (node) => declared.add(node.local?.name ?? node.name);
  ancestor(tree, { VariablePattern: declare, ImportSpecifier: declare, ImportDefaultSpecifier: declare });
  const uses = (node, name, ...features) => use(node.loc.start.line, name, features);
  ancestor(tree, {
    Identifier(node) {
      const { name } = node;
      if (!declared.has(name)) uses(node, name, builtins[name], api[name], api.Window[name]);
    },
    AwaitExpression(node, parents) {
      const isInFunction = parents.some(({ type }) => type.includes("Function"));
      if (!isInFunction) uses(node, "top-level await", tables.javascript.operators.await.top_level);
    },
    MemberExpression(node, parents) {
      if (node.computed) return;
      const [{ name }, owner] = [node.property, node.object.name];
      const known = owner && !declared.has(owner) && (builtins[owner] ?? api[INSTANCES[owner] ?? owner]);
      if (known) return uses(node, `${owner}.${name}`, known[name], known[`${name}_static`]);
      if (isIterator(node.object)) return uses(node, `Iterator.${name}`, builtins.Iterator[name]);
      // A name of one word is often our own, as in `trace.layer`, so it is looked up in fewer places.
      const parent = parents.at(-2);
      const style = css.properties[name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)];
      if (/[A-Z]/.test(name)) uses(node, `.${name}`, style, ...members(name));
      else if (parent.callee === node && builtinMethods(name).length)
        uses(node, `.${name}`, ...members(name));
      else if (parent.left === node) uses(node, `.${name}`, api.HTMLElement[name]);
    },
    CallExpression(node) {
      const [first, second] = node.arguments;
      const name = node.callee.name ?? node.callee.property?.name;
      if (name === "addEventListener") uses(node, `${first.value} event`, ...members(`${first.value}_event`));
      if (name === "setAttribute") uses(node, `${first.value} attribute`, ...attributes(first.value));
      if (name !== "h") return;
      const tag = first.value?.split(".")[0];
      uses(node, `<${tag}>`, html.elements[tag], svg.elements[tag]);
      for (const { key, value } of second?.properties ?? []) {
        const word = key?.name ?? key?.value ?? "";
        if (word.startsWith("on")) uses(key, word, ...members(`${word.slice(2)}_event`));
        else if (word) uses(key, `${word} attribute`, ...attributes(word));
        if (word !== "style") continue;
        const rules = value.value ?? value.quasis?.map((part) => part.value.cooked).join("0") ?? "";
        readStyles(rules, (_line, ...feature) => use(value.loc.start.line, ...feature), "declarationList");
      }
    },
  });
}
