// A fold is open when the address says so, and the browser's own memory of it is kept out.

import { go, linkTo, query } from "../address/link.js";

let foldName = () => "";
let wanted = ""; // the fold to keep in view

// A page arrives in pieces, each of which moves the fold, so it is followed until the learner acts.
const arrivals = new MutationObserver(() => {
  if (!document.querySelector('[data-view="notes"][data-current]')) return;
  const folds = [...document.querySelectorAll("details[open]")];
  folds.find((fold) => foldName(fold) === wanted)?.scrollIntoView({ block: "start" });
});
for (const action of ["pointerdown", "wheel", "keydown", "popstate"])
  addEventListener(action, () => arrivals.disconnect(), { capture: true, passive: true });

/** As `linkTo`, for what may lie in a fold: the fold that it opens is scrolled to. */
export function linkToProof(changes, where) {
  const link = linkTo(changes, where);
  const onclick = (event) => {
    link.onclick(event);
    wanted = changes.open?.split(",")[0];
    if (wanted && event.defaultPrevented) arrivals.observe(document.body, { childList: true, subtree: true });
  };
  return { ...link, onclick };
}

/** `nameOf(details)` gives the name of a page's fold. Folds within a view are left alone. */
export function keepFoldsInAddress(nameOf) {
  foldName = nameOf;
  const toggle = (event) => {
    const fold = event.target.closest?.("summary")?.parentNode;
    const name = fold && !fold.closest(".lab") && nameOf(fold);
    if (!name) return;
    event.preventDefault();
    event.stopPropagation();
    const open = (query().get("open") ?? "").split(",").filter(Boolean);
    const next = open.includes(name) ? open.filter((one) => one !== name) : [...open, name];
    go({ open: next.join(",") || null });
  };
  addEventListener("click", toggle, { capture: true });
}
