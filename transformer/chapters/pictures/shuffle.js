// The labels when patches change places.

import { beforeAndAfter } from "./before_after.js";

export default function shuffle(data, state, t, read) {
  const change = t(`change_${read.places}`, { moved: data.moved, count: data.grid[0] * data.grid[1] });
  return beforeAndAfter(data, state, t, change, (grid) => grid.photo(data.after));
}
