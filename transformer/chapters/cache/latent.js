// A token's real keys and values, the latent that would be cached instead, and what that gives back.

import { go } from "../../web/address/link.js";
import { half } from "../../web/draw/amounts.js";
import { h } from "../../web/draw/dom.js";
import { bars, box, drawing, meter, paragraph, plain, pressable, text } from "../../web/draw/draw.js";
import { headline } from "../../web/draw/large.js";
import { extent, fixed, range } from "../../web/draw/numbers.js";
import { spelled } from "../../web/draw/tokens.js";
import { remark, tabulate, tabulateVectors } from "../../web/save/save_picture.js";

const [PITCH, MOST_BARS] = [84, 256];
const share = (value) => `${fixed(100 * value, 0)}%`;

export default function latent(data, _state, t) {
  const [full, width] = [data.real.values.length, data.latent.values.length];
  const error = data.errors.find(([one]) => one === width)[1];
  const says = t("says", { full, width, error: share(error) });
  const [widest] = data.errors.at(-1);
  const stride = Math.ceil(full / MOST_BARS);
  const thinned = stride > 1 && h("p.muted", t("thinned", { stride }));
  remark(says);
  remark(t("untrained"));
  return h(
    "div.stacked",
    headline(says, t("try")),
    h(
      "div.two-columns",
      vectors(data, full, stride, t),
      h(
        "div.stacked.from-top",
        widths(data, full, width, t),
        widest < full && h("p", t("exact", { widest, full })),
        h("p", t("untrained")),
        thinned,
      ),
    ),
  );
}

/** All four are drawn to one scale across, so that the latent looks as short as it is. */
function vectors({ site, token, real, latent, rebuilt, lost }, full, stride, t) {
  const width = half();
  const titles = t("vectors", { full, width: latent.values.length, token: spelled(token) });
  const rows = [real, latent, rebuilt, lost];
  tabulateVectors(
    t("picture"),
    rows.map((vector, row) => [titles[row], vector]),
  );
  const row = (vector, index) => {
    const [y, wide] = [index * PITCH + 22, (width * vector.values.length) / full];
    const thinned = vector.values.filter((_, at) => at % stride === 0);
    const limit = index === 1 ? extent(latent) : extent(real, rebuilt);
    const frame = (side) => [
      box(1 + (side * width) / 2, y, width / 2 - 2, 58, `outline ${"kv"[side]}`),
      text(5 + (side * width) / 2, y + 10, "KV"[side], `bold ${"kv"[side]}`),
    ];
    return [
      text(0, y - 12, plain(titles[index]), index === 3 ? "bold warn" : "bold"),
      bars(1, y + 2, wide - 2, 54, [...thinned], limit),
      index % 2 ? box(1, y, wide - 2, 58, "outline ink") : range(2).map(frame),
    ];
  };
  return drawing({ width, fits: width, height: 4 * PITCH - 2, label: t("picture"), site }, rows.map(row));
}

function widths({ site, token, errors }, full, chosen, t) {
  const [width, name] = [half(), t(token.place ? "errors_shown" : "errors")];
  const title = paragraph(0, 9, name, width, "muted");
  const top = 15 * title.length + 6;
  tabulate(name, () => ({ columns: t("columns"), rows: errors }));
  const row = ([size, error], index) => {
    const [y, isChosen] = [top + 30 * index, size === chosen];
    return h(
      "g.choice",
      pressable(() => go({ latent_width: size }), t("columns")[0], isChosen),
      box(0, y, width, 28, "", { rx: 4 }),
      text(4, y + 14, t("of", { width: size, full }), isChosen ? "bold number" : "number"),
      meter(130, y + 7, width - 180, 14, Math.min(1, error), isChosen ? "negative" : "before"),
      text(width - 4, y + 14, share(error), `end number ${isChosen ? "bold" : ""}`),
    );
  };
  const height = top + 30 * errors.length;
  return drawing({ width, fits: width, height, label: name, site }, title, errors.map(row));
}
