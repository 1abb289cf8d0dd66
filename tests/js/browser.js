// As much of a browser as the scripts under test touch: an address bar, a history, events and a clock.

export function installBrowser(url) {
  const entries = [url];
  let [index, time, timers, listeners] = [0, 0, [], []];
  const browser = {
    refuses: false, // as Safari does after 100 changes of the address in 30 seconds
    entries,
    index: () => index,
    isIdle: () => timers.length === 0,
    wait(milliseconds) {
      time += milliseconds;
      for (const timer of timers.filter(({ due }) => due <= time)) {
        if (!timers.includes(timer)) continue;
        clearTimeout(timer);
        timer.action();
      }
    },
    traverse(steps) {
      index += steps;
      dispatchEvent({ type: "popstate" });
    },
    unload() {
      [timers, listeners] = [[], []];
    },
  };
  const write = (at, next) => {
    if (browser.refuses) throw new Error("SecurityError");
    entries.splice(at, at > index ? Infinity : 1, next);
    index = at;
  };
  const given = {
    history: {
      pushState: (_state, _title, next) => write(index + 1, next),
      replaceState: (_state, _title, next) => write(index, next),
    },
    document: { querySelector: () => null },
    addEventListener: (type, listener) => listeners.push({ type, listener }),
    dispatchEvent(event) {
      for (const { type, listener } of listeners) if (type === event.type) listener(event);
    },
    setTimeout(action, delay = 0) {
      timers.push({ action, due: time + delay });
      return timers.at(-1);
    },
    clearTimeout(timer) {
      timers = timers.filter((other) => other !== timer);
    },
    requestAnimationFrame: (action) => setTimeout(action, 16),
  };
  Object.assign(globalThis, given);
  Object.defineProperty(globalThis, "location", { get: () => new URL(entries[index]), configurable: true });
  Date.now = () => time;
  return browser;
}
