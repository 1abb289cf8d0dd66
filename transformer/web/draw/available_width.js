// How wide the view that is being drawn is, for pictures that are laid out anew on a small screen.

const [WIDEST, NARROW] = [1100, 700];

const widths = new WeakMap(); // of each view that asked; measuring while drawing would force a layout
let root;
let redraw = () => {};

const measured = (element) => Math.min(WIDEST, element.clientWidth || innerWidth);

const watcher = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (!target.isConnected) {
      watcher.unobserve(target);
      widths.delete(target);
    } else if (measured(target) !== widths.get(target)) {
      widths.set(target, measured(target));
      requestAnimationFrame(() => redraw(target));
    }
  }
});

/** show.js calls this before each view. `again(element)` draws that view once more. */
export function beginMeasuring(element, again) {
  [root, redraw] = [element, again];
}

/**
 * The `width` to draw at, one unit to a pixel; a wider screen magnifies the widest layout.
 * Pass it to `drawing` as both `width` and `fits`. `narrow` is true on a phone.
 */
export function availableWidth() {
  if (!widths.has(root)) {
    watcher.observe(root);
    widths.set(root, measured(root));
  }
  const width = widths.get(root);
  return { width, narrow: width < NARROW };
}
