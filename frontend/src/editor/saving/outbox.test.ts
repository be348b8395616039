import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { ApiError } from "../../api/client";
import type { Change } from "../edits/changes";
import { entity, memoryStorage, relation, stored } from "../fixtures";
import type { Server } from "./delivery";
import { type Message, Outbox } from "./outbox";
import { Shelf } from "./shelf";

const drug = entity("e1", "Drug", [0, 7]);
const rash = entity("e2", "Disease", [15, 19]);
const adding = (...entities: (typeof drug)[]) =>
  entities.map((after): Change => ({ kind: "entity", after }));

let storage: Storage;
let tabs: Outbox[];
const send = vi.fn<Server["send"]>();
const load = vi.fn<Server["load"]>();
const requests = () => send.mock.calls.map(([, request]) => request);
const accepts: Server["send"] = (_, { base_version }) =>
  Promise.resolve({ version: base_version + 1 });
const wait = (seconds: number) => vi.advanceTimersByTimeAsync(seconds * 1000);

function openTab(user = 1): Outbox {
  const tell = (message: Message) => {
    for (const other of tabs) if (other !== outbox) setTimeout(() => other.receive(message));
  };
  const outbox: Outbox = new Outbox({ send, load }, new Shelf(storage, user), tell, vi.fn());
  outbox.learn(1, stored(0));
  tabs.push(outbox);
  return outbox;
}

function close(outbox: Outbox): void {
  outbox.leave();
  tabs = tabs.filter((tab) => tab !== outbox);
}

function edit(outbox: Outbox, changes: Change[], document = 1): void {
  outbox.add({ project: 1, document, changes });
}

beforeEach(() => {
  vi.useFakeTimers();
  storage = memoryStorage();
  tabs = [];
  send.mockReset().mockImplementation(accepts);
  load.mockReset().mockResolvedValue(stored(0));
});
afterEach(() => vi.useRealTimers());

test("an edit shows at once, and one request is in flight at a time", async () => {
  send.mockReturnValueOnce(new Promise((resolve) => setTimeout(resolve, 1500, { version: 1 })));
  const outbox = openTab();
  edit(outbox, adding(drug));
  edit(outbox, adding(rash));
  expect(outbox.layers.shown(1)!.body.entities).toEqual([drug, rash]);
  await wait(1);
  expect([send.mock.calls.length, outbox.status.waiting]).toEqual([1, 2]);
  await wait(1);
  expect(requests().map((request) => request.base_version)).toEqual([0, 1]);
  expect([outbox.status.waiting, storage.length]).toEqual([0, 0]);
});

test.each([
  [0, "offline"],
  [502, "offline"],
  [401, "signed-out"],
])("after error %i an edit is kept, and sent again under the same id", async (status, kind) => {
  send.mockRejectedValue(new ApiError(status));
  const outbox = openTab();
  edit(outbox, adding(drug));
  await wait(10);
  expect(outbox.status).toMatchObject({ waiting: 1, obstacle: { kind } });
  send.mockImplementation(accepts);
  await wait(5);
  expect(outbox.status).toMatchObject({ waiting: 0, obstacle: null });
  expect(new Set(requests().map((request) => request.request_id)).size).toBe(1);
});

test("a closed tab's edits, in any document, are sent by the same user's next tab only", async () => {
  send.mockRejectedValue(new ApiError(0));
  const first = openTab();
  edit(first, adding(drug));
  edit(first, adding(rash), 2);
  await wait(1);
  close(first);
  const id = requests()[0]!.request_id;
  send.mockClear().mockImplementation(accepts);
  await openTab(2).flush();
  expect(send).not.toHaveBeenCalled();
  await openTab().flush();
  expect(send.mock.calls.map(([{ document }]) => document)).toEqual([1, 2]);
  expect(requests()[0]!.request_id).toBe(id);
});

test("an edit whose answer was lost is not applied again, nor reported lost", async () => {
  send.mockRejectedValueOnce(new ApiError(0));
  const outbox = openTab();
  edit(outbox, adding(drug));
  await wait(0);
  const since = { entities: [{ ...drug, label: "Surgery" }] };
  outbox.learn(1, stored(2, since));
  send.mockResolvedValue({ version: 1 });
  await wait(1);
  expect(outbox.layers.shown(1)).toEqual(stored(2, since));
  expect(outbox.status).toMatchObject({ waiting: 0, notices: [] });
});

test("on a conflict the edit is replayed, and the user hears what no longer applies", async () => {
  const outbox = openTab();
  outbox.learn(1, stored(1, { entities: [drug] }));
  send.mockRejectedValueOnce(new ApiError(409, { layer: stored(2, {}) }));
  edit(outbox, [...adding(rash), { kind: "relation", after: relation("r", "causes", "e1", "e2") }]);
  await wait(1);
  expect(requests()[1]).toMatchObject({
    base_version: 2,
    request_id: requests()[0]!.request_id,
    operations: [{ op: "add_entity", entity: rash }],
  });
  expect(outbox.layers.shown(1)!.body).toMatchObject({ entities: [rash], relations: [] });
  expect(outbox.status.notices.join()).toContain("adding the relation causes");
});

test("a document that was submitted elsewhere is reopened to keep the edit", async () => {
  send.mockRejectedValueOnce(new ApiError(409, { layer: stored(1, {}, "submitted") }));
  const outbox = openTab();
  edit(outbox, adding(drug));
  await wait(1);
  expect(requests()[1]!.state).toBe("draft");
  expect(outbox.status.notices.join()).toContain("reopened");
});

test("an edit that the server finds broken is taken back, and the next goes on", async () => {
  send.mockRejectedValueOnce(new ApiError(400, { detail: "the schema has no entity label" }));
  const outbox = openTab();
  edit(outbox, adding(drug));
  edit(outbox, adding(rash));
  await wait(1);
  expect(outbox.layers.shown(1)!.body.entities).toEqual([rash]);
  expect(outbox.status.notices.join()).toContain("the schema has no entity label");
});

test("a document that is refused holds up no other, and is kept until discarded", async () => {
  send.mockImplementation((address, request) =>
    address.document === 1 ? Promise.reject(new ApiError(403)) : accepts(address, request),
  );
  const outbox = openTab();
  edit(outbox, adding(drug));
  edit(outbox, adding(rash), 2);
  await wait(1);
  expect(outbox.status).toMatchObject({ waiting: 1, obstacle: { kind: "refused" } });
  outbox.discardRefused();
  expect(new Shelf(storage, 1).all()).toEqual([]);
});

test("two tabs show each other's edits, and each edit is sent once", async () => {
  send.mockRejectedValue(new ApiError(0));
  const [first, second] = [openTab(), openTab()];
  edit(first, adding(drug));
  await wait(1);
  edit(second, adding(rash));
  await wait(20);
  expect(second.status).toMatchObject({ waiting: 2, obstacle: { kind: "offline" } });
  send.mockClear().mockImplementation(accepts);
  await Promise.all([second.flush(), first.flush()]);
  await wait(20);
  expect(send).toHaveBeenCalledTimes(2);
  for (const tab of [first, second]) {
    expect(tab.layers.saved(1)).toMatchObject({ version: 2, body: { entities: [drug, rash] } });
    expect(tab.status.waiting).toBe(0);
  }
});

test("a tab takes over from one that crashed while sending", async () => {
  send.mockReturnValueOnce(new Promise(() => {}));
  const [first, second] = [openTab(), openTab()];
  edit(first, adding(drug));
  await wait(5);
  expect(send).toHaveBeenCalledTimes(1);
  await wait(5);
  expect(second.status.waiting).toBe(0);
});

test("with the browser's storage full, edits are still sent, and the status says so", async () => {
  storage.setItem = () => {
    throw new DOMException("full", "QuotaExceededError");
  };
  const outbox = openTab();
  edit(outbox, adding(drug));
  expect(outbox.status.fragile).toBe(true);
  await wait(1);
  expect(outbox.status).toMatchObject({ waiting: 0, fragile: false });
});
