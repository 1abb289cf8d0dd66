// Tensors as the server packs them, and numbers as the pictures print them.

export class Tensor {
  constructor(shape, values) {
    this.shape = shape;
    this.values = values;
  }

  /** One step down the first axis: a smaller tensor, or a number. */
  at(index) {
    if (this.shape.length === 1) return this.values[index];
    const size = this.values.length / this.shape[0];
    return new Tensor(this.shape.slice(1), this.values.subarray(index * size, (index + 1) * size));
  }

  get(row, column) {
    return this.values[row * this.shape[1] + column];
  }

  /** The same numbers in `rows` rows. The places from `count` on hold nothing, and stay blank. */
  folded(rows) {
    const count = this.values.length;
    const columns = Math.ceil(count / rows);
    return Object.assign(new Tensor([Math.ceil(count / columns), columns], this.values), { count });
  }

  get list() {
    return [...this.values];
  }
}

/** Turn every packed tensor inside `value` into a Tensor, and { number: "NaN" } into that number. */
export function unpack(value) {
  if (Array.isArray(value)) return value.map(unpack);
  if (value?.constructor !== Object) return value;
  if (/^(NaN|-?Infinity)$/.test(value.number)) return Number(value.number);
  if ("float32" in value) {
    const text = atob(value.float32);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    const { shape, whole, strides } = value; // the last two, if only every nth row was sent
    return Object.assign(new Tensor(shape, new Float32Array(bytes.buffer)), { whole, strides });
  }
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, unpack(inner)]));
}

/** Whether unpacked data holds NaN or +∞. A −∞ alone may be a masked score, or the log of 0. */
export function hasOverflowed(value) {
  if (typeof value === "number") return !(value < Infinity);
  if (value instanceof Tensor) return value.values.includes(Infinity) || value.values.includes(NaN);
  return value instanceof Object && Object.values(value).some(hasOverflowed);
}

/** The largest size of any finite number in the tensors: the end of their common colour scale. */
export function extent(...tensors) {
  let most = 1e-9;
  for (const { values } of tensors) {
    for (const v of values) if (Number.isFinite(v)) most = Math.max(most, Math.abs(v));
  }
  return most;
}

/** The mean size. A few huge numbers, as GPT-2 has, would otherwise wash out all the rest. */
export function typical({ values }) {
  const finite = values.filter(Number.isFinite);
  return finite.reduce((total, v) => total + Math.abs(v), 1e-9) / (finite.length || 1);
}

export const range = (length) => Array.from({ length }, (_, index) => index);
export const sum = (list) => list.reduce((a, b) => a + b, 0);
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
/** As in torch, a NaN counts as the largest. */
export function argmax(list) {
  const most = list.reduce((a, b) => Math.max(a, b), -Infinity);
  return list.findIndex((value) => Object.is(value, most));
}

export function fixed(value, digits = 2) {
  if (!Number.isFinite(value)) return String(value).replace("Infinity", "∞").replace("-", "−");
  const text = Math.abs(value) >= 1e4 ? value.toExponential(0) : value.toFixed(digits);
  return Number(text) === 0 ? text.replace("-", "") : text.replace("-", "−");
}

export function percent(value) {
  if (!Number.isFinite(value)) return fixed(value);
  if (value > 0 && value < 0.001) return "<0.1%";
  return `${(100 * value).toFixed(value > 0 && value < 0.0995 ? 1 : 0)}%`;
}

/** Two or three digits, for numbers whose size varies by many powers of ten. */
export function precise(value) {
  if (!Number.isFinite(value) || value === 0) return fixed(value, 0);
  const size = Math.abs(value);
  const text = size < 1e-3 || size >= 1e3 ? value.toExponential(1) : value.toPrecision(size < 1 ? 2 : 3);
  return text.replaceAll("-", "−").replace("+", "");
}
