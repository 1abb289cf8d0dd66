// In the page: the milliseconds from the next `trigger` event until `count` elements match
// `selector` (and hold `text`, if given), and a frame with them has been painted.

window.stopwatch = ({ trigger, selector, text, count }) => {
  window.measured = new Promise((resolve) => {
    let began;
    const check = () => {
      const found = [...document.querySelectorAll(selector)].filter((e) => !text || e.textContent === text);
      if (found.length < count) requestAnimationFrame(check);
      else setTimeout(() => resolve(performance.now() - began)); // runs after this frame's paint
    };
    const start = (event) => {
      began = event.timeStamp;
      requestAnimationFrame(check);
    };
    addEventListener(trigger, start, { once: true, capture: true });
  });
};
