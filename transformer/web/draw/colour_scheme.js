// Marks the page as light or dark, for colours.css. The app follows the theme that is chosen in
// Streamlit's menu, and an exported file follows the system.

const app = document.querySelector(".stApp");
const system = matchMedia("(prefers-color-scheme: dark)");

function mark() {
  const dark = app ? getComputedStyle(app).colorScheme === "dark" : system.matches;
  document.documentElement.dataset.scheme = dark ? "dark" : "light";
}

export function followColourScheme() {
  mark();
  system.addEventListener("change", mark);
  // Streamlit gives its root another class when the theme changes.
  if (app) new MutationObserver(mark).observe(app, { attributeFilter: ["class"] });
}
