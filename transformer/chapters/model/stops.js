// The words and colours of a followed token's stops.

const FAMILY = {
  embedding: "embeds",
  positions: "places",
  ffn: "ffn",
  pooling: "outputs",
  linear: "outputs",
  softmax: "outputs",
};

/** "ffn" for "encoder-ffn", and so on. */
export const kindOf = ({ part }) => part.replace(/^(en|de)coder-/, "");

export const colourOf = (stop) => FAMILY[kindOf(stop)] ?? "attends";

/** The parts of the map that a stop lights. */
export const lights = ({ part, layer }) =>
  layer ? `${part} ${part}-norm` : part.replace("pooling", "linear");

export function title(stop, t) {
  const [name] = t(`stop_${kindOf(stop)}`, stop);
  return stop.layer ? `${t("layer_number", stop)} · ${name}` : name;
}

export function about(stops, now, t) {
  const crossing = now > 0 && stops[now].side !== stops[now - 1].side;
  return t(crossing ? "stop_handover" : `stop_${kindOf(stops[now])}`, stops[now])[1];
}
