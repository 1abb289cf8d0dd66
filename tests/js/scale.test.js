import assert from "node:assert/strict";
import { test } from "node:test";
import { scale } from "../../transformer/web/draw/scale.js";

test("a scale may run upwards, and has round ticks", () => {
  const { at, ticks } = scale([0, 80], [200, 40]);
  assert.deepEqual([0, 20, 80, 99].map(at), [200, 160, 40, 40]);
  assert.deepEqual(ticks, [0, 20, 40, 60, 80]);
});

test("a logarithmic scale has exact powers of ten, and puts 0 at its start", () => {
  const { at, ticks } = scale([1e-7, 10], [0, 80], { log: true });
  assert.deepEqual([0, 1e-7, 1e-3, 10].map(at).map(Math.round), [0, 0, 40, 80]);
  assert.deepEqual(ticks, [1e-6, 1e-4, 0.01, 1]);
});

test("a scale for a single value still has a length", () => {
  assert.deepEqual([3, 4].map(scale([3, 3], [0, 10]).at), [0, 10]);
});
