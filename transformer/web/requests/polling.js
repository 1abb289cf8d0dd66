// Asking the server the same thing again and again, for as long as a view shows the answer.

/**
 * `ask()` makes the request, and `take(answer)` is given its answer unless a newer request has begun.
 * `pause(answer)` is the milliseconds until the next one. Polling stops once no element matches the
 * selector `shownBy`. A hidden tab waits, since a browser has only six connections to a server.
 */
export function polling({ ask, take = () => {}, pause, shownBy = "body" }) {
  let [timer, asked, answered, isOn] = [null, 0, 0, false];

  async function now() {
    clearTimeout(timer);
    isOn = true;
    const turn = ++asked;
    const answer = await ask();
    if (turn !== asked) return;
    answered = turn;
    timer = setTimeout(whenDue, pause(answer));
    take(answer);
  }

  function whenDue() {
    if (!document.querySelector(shownBy)) isOn = false;
    else if (!document.hidden) now();
  }

  const hurry = () => isOn && whenDue();
  const resume = () => answered === asked && hurry();
  addEventListener("online", resume);
  document.addEventListener("visibilitychange", resume);

  /** A view calls this as it draws. It returns whether polling had stopped. */
  function start() {
    if (isOn) return false;
    [timer, isOn] = [setTimeout(whenDue), true];
    return true;
  }

  return { start, now, hurry };
}
