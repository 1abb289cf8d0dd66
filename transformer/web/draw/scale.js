// A chart's axis: where a value lies along it, and which values get a tick.

import { clamp, range } from "./numbers.js";

/**
 * `at(value)` maps the values from `low` to `high` onto the pixels `from` to `to`. The `ticks` are
 * round values that cut the axis into about `count` parts; on a `log` axis they are powers of ten.
 */
export function scale([low, high], [from, to], { log, count = 5 } = {}) {
  const through = log ? (value) => Math.log10(Math.max(value, 0)) : (value) => value;
  const start = through(low);
  const span = through(high) > start ? through(high) - start : 1;
  const power = 10 ** Math.floor(Math.log10(span / count));
  const round = [1, 2, 5, 10].map((n) => n * power).find((size) => span / size <= count);
  const step = log ? Math.ceil(round) : round;
  const [first, last] = [Math.ceil(start / step - 1e-9), Math.floor((start + span) / step + 1e-9)];
  const ticks = range(last - first + 1).map((n) => (first + n) * step);
  return {
    at: (value) => from + (to - from) * clamp((through(value) - start) / span, 0, 1),
    ticks: log ? ticks.map((exponent) => Number(`1e${exponent}`)) : ticks,
  };
}
