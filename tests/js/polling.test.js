import assert from "node:assert/strict";
import { test } from "node:test";
import { polling } from "../../transformer/web/requests/polling.js";
import { installBrowser } from "./browser.js";

/** A view that polls each second, and whose first request is on its way. */
function watching() {
  const browser = installBrowser("http://lab.test/");
  Object.assign(document, { querySelector: () => "the view", addEventListener });
  const [requests, taken] = [[], []];
  const poller = polling({
    ask: () => new Promise((resolve) => requests.push(resolve)),
    take: (answer) => taken.push(answer),
    pause: () => 1000,
  });
  poller.start();
  browser.wait(0);
  return { browser, poller, requests, taken };
}

test("an answer that a newer request has overtaken is ignored", async () => {
  const { poller, requests, taken } = watching();
  poller.now();
  await requests[1]("new");
  await requests[0]("old");
  assert.deepEqual(taken, ["new"]);
});

test("a hidden tab asks nothing, and only once when it is shown", async () => {
  const { browser, requests } = watching();
  await requests[0]();
  document.hidden = true;
  browser.wait(5000);
  assert.equal(requests.length, 1);
  document.hidden = false;
  for (const type of ["visibilitychange", "online"]) dispatchEvent({ type });
  assert.equal(requests.length, 2);
});

test("polling stops with its view, and starts again with it", async () => {
  const { browser, poller, requests } = watching();
  await requests[0]();
  assert.equal(poller.start(), false);
  document.querySelector = () => null;
  browser.wait(5000);
  assert.ok(requests.length === 1 && browser.isIdle());
  assert.equal(poller.start(), true);
});
