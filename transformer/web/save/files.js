// A drawing as an SVG or PNG file, and a table as CSV.

import { ISOLATES } from "../draw/direction.js";

const SVG = "http://www.w3.org/2000/svg";
const FONTS = `"Source Sans Pro", "Segoe UI", Helvetica, Arial, "PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", sans-serif`;
const SHAPE = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-opacity", "stroke-dasharray"];
const PLAIN = {
  opacity: "1",
  "marker-end": "none",
  "shape-rendering": "auto",
  "image-rendering": "auto",
  "paint-order": "normal",
};
const TYPE = ["font-size", "font-weight", "font-style", "text-anchor"];

export function save(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob) });
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Slide programs read attributes and rgb(), but no style sheets, colour functions or baselines. */
function copied(element) {
  if (element.tagName === "foreignObject") return typedNumbers(element);
  const copy = element.cloneNode(false);
  const style = getComputedStyle(element);
  for (const { name } of [...copy.attributes]) {
    if (/^(class|style|role|tabindex|data-|aria-)/.test(name)) copy.removeAttribute(name);
  }
  const writes = element instanceof SVGTextContentElement;
  const marks = writes || element instanceof SVGGeometryElement;
  for (const name of [...(marks ? SHAPE : []), ...(writes ? TYPE : []), ...Object.keys(PLAIN)]) {
    const value = style.getPropertyValue(name).replace(/url\(".*(#.*)"\)/, "url($1)");
    if (value !== PLAIN[name]) copy.setAttribute(name, value.replace("pixelated", "optimizeSpeed"));
  }
  for (const paint of marks ? ["fill", "stroke"] : []) {
    const [, mixed, numbers] = copy.getAttribute(paint).match(/^(?:rgba\(|(color\(srgb ))(.*)\)/) ?? [];
    if (!numbers) continue;
    const [r, g, b, alpha = 1] = numbers.split(/[ ,/]+/).map(Number);
    copy.setAttribute(paint, `rgb(${[r, g, b].map((part) => Math.round(part * (mixed ? 255 : 1)))})`);
    copy.setAttribute(`${paint}-opacity`, alpha * copy.getAttribute(`${paint}-opacity`));
  }
  if (element.tagName === "text") {
    const [y, dy] = [element.y, element.dy].map(({ baseVal }) => baseVal[0]?.value ?? 0);
    const drop = style.dominantBaseline === "central" ? 0.35 * parseFloat(style.fontSize) : 0;
    copy.setAttribute("y", y + dy + drop);
    copy.removeAttribute("dy");
  }
  for (const child of element.childNodes) {
    copy.append(child.nodeType === Node.ELEMENT_NODE ? copied(child) : writable(child.data));
  }
  return copy;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: XML cannot hold them
const writable = (text) => text.toWellFormed().replace(/[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g, "�");

function made(tag, attributes, ...children) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** The pencil example's boxes, two to a row, as plain text. */
function typedNumbers(holder) {
  const [x, y, width, height] = ["x", "y", "width", "height"].map((name) => holder[name].baseVal.value);
  const numbers = [...holder.querySelectorAll("input")].map((input, i, all) => {
    const row = (Math.floor(i / 2) + 0.65) / (all.length / 2);
    const place = { x: x + width * (0.25 + (i % 2) / 2), y: y + height * row, "text-anchor": "middle" };
    return made("text", { ...place, fill: getComputedStyle(input).color }, writable(input.value));
  });
  return made("g", {}, ...numbers);
}

/** LibreOffice aligns each style of a label on its own, unless the label is placed by its start. */
function alignByStart(svg) {
  document.body.append(svg); // to measure in the file's own fonts
  const mixed = [...svg.querySelectorAll("text:has(> tspan:not([x]))")];
  const starts = mixed.map((text) => text.getBBox().x);
  svg.remove();
  mixed.forEach((text, index) => {
    text.setAttribute("x", starts[index]);
    for (const part of [text, ...text.querySelectorAll("tspan")]) part.removeAttribute("text-anchor");
  });
}

/** A caption in lines no wider than `width`. It breaks at spaces, and between Chinese characters. */
function broken(caption, width) {
  const ruler = Object.assign(document.createElement("canvas").getContext("2d"), {
    font: `650 14px ${FONTS}`,
  });
  const lines = [""];
  for (const word of caption.match(/[\u2e80-\u9fff][，。：；、）”]*\s*|[^\s\u2e80-\u9fff]+\s*/g)) {
    if (lines.at(-1) && ruler.measureText(lines.at(-1) + word).width > width) lines.push("");
    lines[lines.length - 1] += word;
  }
  return lines;
}

/** `layers` lie on top of each other: Plotly draws in several. The `captions` go below. */
function standalone(layers, paper, captions) {
  const [first] = layers;
  const { width, height: drawn } = first.viewBox.baseVal?.width
    ? first.viewBox.baseVal
    : first.getBoundingClientRect();
  const lines = captions.flatMap((caption) => broken(writable(caption), 0.94 * width));
  const height = drawn + (lines.length ? 7 + 19 * lines.length : 0);
  const type = { "font-size": 14, "font-weight": 650, fill: getComputedStyle(first).color };
  const frame = { viewBox: `0 0 ${width} ${height}`, width, height, "font-family": FONTS };
  const shared = [...document.querySelectorAll("#lab-hatch, #lab-chequers, #lab-arrow")].map((one) =>
    one.cloneNode(true),
  );
  const marks = layers.flatMap((layer) => [...layer.children].map(copied));
  const svg = made(
    "svg",
    frame,
    made("defs", {}, ...shared),
    made("rect", { width, height, fill: paper }),
    ...marks,
    ...lines.map((line, index) => made("text", { x: 4, y: drawn + 18 + 19 * index, ...type }, line)),
  );
  svg.setAttributeNS("http://www.w3.org/XML/1998/namespace", "xml:space", "preserve");
  alignByStart(svg);
  const text = `<?xml version="1.0" encoding="UTF-8"?>\n${new XMLSerializer().serializeToString(svg)}`;
  return { blob: new Blob([text], { type: "image/svg+xml" }), width, height };
}

export const asSvg = (layers, paper, captions) => standalone(layers, paper, captions).blob;

export async function asPng(layers, paper, captions) {
  const { blob, width, height } = standalone(layers, paper, captions);
  const image = Object.assign(new Image(), { src: URL.createObjectURL(blob) });
  await image.decode();
  const scale = Math.min(Math.max(2, 1920 / width), 8000 / Math.max(width, height));
  const canvas = document.createElement("canvas");
  Object.assign(canvas, { width: width * scale, height: height * scale });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

/** With a byte-order mark, so that Excel reads UTF-8. An apostrophe keeps text from being a formula. */
export function asCsv({ columns, rows }) {
  const cell = (value) => {
    if (typeof value === "number") return String(Number.isInteger(value) ? value : +value.toPrecision(7));
    const text = (value ?? "").replace(ISOLATES, "").replace(/^(?=\s*[=+\-@＝＋－＠])|^(?=[\t\r])/, "'");
    return text && `"${text.replaceAll('"', '""')}"`;
  };
  const lines = [columns, ...rows].map((row) => `${row.map(cell).join(",")}\r\n`);
  return new Blob(["\ufeff", ...lines], { type: "text/csv" });
}
