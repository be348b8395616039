import { afterEach, expect, test, vi } from "vitest";
import { ApiError } from "../../../api/client";
import { Sender } from "./Sender";

afterEach(() => vi.useRealTimers());

/** Sends writes that fail with the given statuses before they succeed. Returns every attempt. */
async function attempts(sender: Sender, failures: Record<string, number[]>): Promise<string> {
  vi.useFakeTimers();
  const log: string[] = [];
  for (const [what, statuses] of Object.entries(failures)) {
    function send() {
      log.push(what);
      const status = statuses.shift();
      return status === undefined ? Promise.resolve() : Promise.reject(new ApiError(status));
    }
    sender.add({ address: { project: 1, document: 1, name: "post" }, what, send });
  }
  await vi.runAllTimersAsync();
  return log.join(" ");
}

test("a write that does not arrive is tried again before any later one", async () => {
  const sender = new Sender();
  expect(await attempts(sender, { a: [0, 503, 401], b: [] })).toBe("a a a a b");
  expect(sender.snapshot()).toEqual({ waiting: [], obstacle: null, refusals: [] });
});

test("a write that is refused is reported, and does not hold up the rest", async () => {
  const sender = new Sender();
  expect(await attempts(sender, { a: [409], b: [500], c: [] })).toBe("a b c");
  expect(sender.snapshot().refusals.map(({ what }) => what)).toEqual(["a", "b"]);
});
