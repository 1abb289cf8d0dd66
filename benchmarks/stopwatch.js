// In the page: the milliseconds from the next `trigger` event until `count` elements match
// `selector` (and hold `text`, if given), and a frame with them has been painted.
// It looks only when the page has changed, since looking in every frame takes time from the server.

window.stopwatch = ({ trigger, selector, text, count }) => {
  window.measured = new Promise((resolve) => {
    let [began, isDue] = [0, false];
    const check = () => {
      isDue = false;
      const found = [...document.querySelectorAll(selector)].filter((e) => !text || e.textContent === text);
      if (found.length < count) return;
      changes.disconnect();
      setTimeout(() => resolve(performance.now() - began)); // runs after this frame's paint
    };
    const checkInNextFrame = () => {
      if (!isDue) requestAnimationFrame(check);
      isDue = true;
    };
    const changes = new MutationObserver(checkInNextFrame);
    const start = (event) => {
      began = event.timeStamp;
      changes.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
      checkInNextFrame();
    };
    addEventListener(trigger, start, { once: true, capture: true });
  });
};
