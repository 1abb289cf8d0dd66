// The frame's notes, of which saved files repeat those that say how the run was altered.

import inFrame from "../frame/notes.js";
import { listInFiles } from "./save_picture.js";

export default function notes(data, state, t) {
  const { off, altered } = data;
  const switches = off.length > 0 && `${t("switched_off")} ${off.map(([, words]) => words).join("; ")}`;
  listInFiles([switches, ...altered].filter(Boolean));
  if (!state.offline) return inFrame(data, state, t);
  const lines = new Set([...data.notes.map(({ text }) => text), ...altered]);
  return inFrame({ off, notes: [...lines].map((text) => ({ text })) }, state, t);
}
