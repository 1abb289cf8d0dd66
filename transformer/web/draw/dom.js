// `h` describes an element, and `patch` updates the page's elements in place, so that focus survives
// a redraw and CSS transitions run. Text only ever enters the page as a text node.

const SVG = "http://www.w3.org/2000/svg";
const HTML = "http://www.w3.org/1999/xhtml";

const present = (child) => child !== null && child !== undefined && child !== false && child !== "";

/** `h("text.muted.small", {x: 3}, "hello")`; the attributes may be left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const given = rest[0]?.constructor === Object && !rest[0].tag ? rest.shift() : {};
  const names = [...classes, given.class].filter(Boolean).join(" ");
  const attributes = { ...given, class: names || null };
  return { tag, attributes, children: rest.flat(Infinity).filter(present) };
}

export function patch(parent, children, namespace = HTML) {
  children.forEach((child, index) => {
    let node = parent.childNodes[index];
    if (node?.drawn === child) return;
    const space = child.tag === "svg" ? SVG : namespace;
    if (!node || node.drawn?.tag !== child.tag) {
      const fresh = child.tag ? document.createElementNS(space, child.tag) : new Text();
      if (node) node.replaceWith(fresh);
      else parent.append(fresh);
      node = fresh;
    }
    if (child.tag) update(node, child, space);
    else if (node.data !== String(child)) node.data = child;
  });
  while (parent.childNodes.length > children.length) parent.lastChild.remove();
}

function update(node, next, namespace) {
  const before = node.drawn?.attributes ?? {};
  for (const name of Object.keys({ ...before, ...next.attributes })) {
    const value = next.attributes[name];
    if (name.startsWith("on")) node[name] = value ?? null;
    else if (name === "value") {
      if (node !== document.activeElement) node.value = value ?? "";
    } else if (value === before[name]) continue;
    else if (value === null || value === undefined) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
  node.drawn = next;
  patch(node, next.children, next.tag === "foreignObject" ? HTML : namespace);
}
