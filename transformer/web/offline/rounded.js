// Reads the tensors that runs/rounded_weights.py packs with a byte for each number.

import { Tensor, unpack } from "../draw/numbers.js";

const OTHER = 255; // stands for the next of the numbers that are kept in full

async function tensorOf({ shape, byte_codes, steps, others }) {
  const bytes = new Uint8Array(await inflated(byte_codes).arrayBuffer());
  const [values, kept] = [new Float32Array(bytes.length), unpack(others).values];
  for (let at = 0, next = 0; at < bytes.length; at++) {
    values[at] = bytes[at] === OTHER ? kept[next++] : bytes[at] / steps;
  }
  // show.js compares a view's data as JSON, and these are too many to spell out.
  return Object.assign(new Tensor(shape, values), { toJSON: () => shape });
}

/** Puts a Tensor in place of each such tensor within `data`. */
export async function expand(data) {
  for (const [key, inner] of Object.entries(data ?? {})) {
    if (inner?.byte_codes) data[key] = await tensorOf(inner);
    else if (typeof inner === "object" && !(inner instanceof Tensor)) await expand(inner);
  }
}
