// Marks the page as light or dark, for colours.css. The app follows the theme that is chosen in
// Streamlit's menu, a picture in a notebook follows the notebook, and a file follows the system.

const app = document.querySelector(".stApp");
const system = matchMedia("(prefers-color-scheme: dark)");

function isDark() {
  if (app) return getComputedStyle(app).colorScheme === "dark";
  if (!window.frameElement) return system.matches;
  // Each kind of notebook names its themes differently, but a dark one always has light text.
  const [red, green, blue] = (getComputedStyle(frameElement).color.match(/[\d.]+/g) ?? []).map(Number);
  return red + green + blue > 3 * 128;
}

function mark() {
  const [{ dataset }, scheme] = [document.documentElement, isDark() ? "dark" : "light"];
  if (dataset.scheme !== scheme) dataset.scheme = scheme;
}

export function followColourScheme() {
  mark();
  system.addEventListener("change", mark);
  if (window.frameElement) setInterval(mark, 500); // no event tells a frame of a notebook's theme
  // Streamlit gives its root another class when the theme changes.
  if (app) new MutationObserver(mark).observe(app, { attributeFilter: ["class"] });
}
