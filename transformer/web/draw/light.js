// Linked highlighting. An element lists in `data-lit` the names that light it, such as "s3" for
// the fourth source token; pointing at one with `data-points` lights that name on the whole page.

let names = [];
let tip;

export function light(next) {
  names = next;
  for (const element of document.querySelectorAll(".lab .lit")) element.classList.remove("lit");
  for (const name of names) {
    for (const element of document.querySelectorAll(`.lab [data-lit~="${name}"]`)) {
      element.classList.add("lit");
    }
  }
  for (const view of document.querySelectorAll(".lab")) {
    view.classList.toggle("pointing", view.querySelector(".lit") !== null);
  }
}

export const relight = () => names.length > 0 && light(names);

export function showTip(text, event) {
  tip ??= document.body.appendChild(Object.assign(document.createElement("div"), { id: "lab-tip" }));
  tip.hidden = !text;
  if (!text) return;
  tip.textContent = text;
  tip.style.left = `${Math.max(4, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 8))}px`;
  tip.style.top = `${Math.min(event.clientY + 18, innerHeight - tip.offsetHeight - 8)}px`;
}

function point(event) {
  const element = event.target.closest?.("[data-points]");
  if (element || names.length) light(element?.dataset.points.split(" ") ?? []);
  if (event.type === "pointerover") showTip(event.target.closest?.("[data-tip]")?.dataset.tip, event);
}

addEventListener("pointerover", point);
addEventListener("focusin", (event) => event.target.matches(":focus-visible") && point(event));
addEventListener("scroll", () => showTip(""), true);
addEventListener("lab-moved", () => showTip(""));
