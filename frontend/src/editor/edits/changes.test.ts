import { describe, expect, test } from "vitest";
import { entity, memoryStorage, relation } from "../fixtures";
import { type Change, inverse, replay } from "./changes";
import { applyOperations } from "./draft";
import { History } from "./history";
import { newUuid } from "./ids";

const drug = entity("e1", "Drug", [0, 7]);
const rash = entity("e2", "Disease", [15, 19]);
const causes = relation("r1", "causes", "e1", "e2");
const layer = { entities: [drug, rash], relations: [causes], rejected: [] };

const changed = (fields: object, before = drug): Change => ({
  kind: "entity",
  before,
  after: { ...before, ...fields },
});
const elsewhere = (fields: object) => ({ ...layer, entities: [{ ...drug, ...fields }, rash] });

describe("applying operations", () => {
  test("removing an entity removes its relations", () => {
    const after = applyOperations(layer, [{ op: "remove_entity", id: "e2" }]);
    expect(after).toEqual({ entities: [drug], relations: [], rejected: [] });
  });

  test("a change sets only the fields given, and leaves other items the same objects", () => {
    const after = applyOperations(layer, [{ op: "change_entity", id: "e1", flagged: true }]);
    expect(after.entities![0]).toEqual({ id: "e1", label: "Drug", spans: [[0, 7]], flagged: true });
    expect(after.entities![1]).toBe(rash);
  });
});

describe("replaying changes", () => {
  test("sends only what changed", () => {
    expect(replay(layer, [changed({ label: "Surgery" })]).operations).toEqual([
      { op: "change_entity", id: "e1", label: "Surgery" },
    ]);
  });

  test("the inverse restores a deleted entity with its relation, and takes a rejection back", () => {
    const changes: Change[] = [
      { kind: "relation", before: causes },
      { kind: "entity", before: rash },
      { kind: "rejection", id: "s1", rejected: true },
    ];
    const after = replay(layer, changes).layer;
    expect(after).toEqual({ entities: [drug], relations: [], rejected: ["s1"] });
    expect(replay(after, inverse(changes)).layer).toEqual(layer);
  });

  test("what the layer has already is neither sent nor lost", () => {
    const again = replay(layer, [{ kind: "entity", after: { ...drug, notes: [] } }]);
    expect([again.operations, again.lost]).toEqual([[], []]);
  });

  test("two tabs' notes and attributes on one entity combine", () => {
    const current = elsewhere({ notes: ["theirs"], attributes: { negated: true } });
    const mine = changed({ notes: ["mine"], attributes: { stopped: true } });
    expect(replay(current, [mine]).layer.entities![0]).toMatchObject({
      notes: ["theirs", "mine"],
      attributes: { negated: true, stopped: true },
    });
  });

  test.each<[string, object, Change]>([
    ["a label changed there too", elsewhere({ label: "Dosage" }), changed({ label: "Surgery" })],
    [
      "an attribute given another value there",
      elsewhere({ attributes: { time: "past" } }),
      changed({ attributes: { time: "now" } }),
    ],
    ["an entity deleted there", { entities: [rash] }, changed({ flagged: true })],
    ["a relation whose end is gone", { entities: [drug] }, { kind: "relation", after: causes }],
    ["deleting an entity that was linked there", layer, { kind: "entity", before: rash }],
    [
      "deleting an entity that gained a note there",
      { entities: [{ ...drug, notes: ["see"] }] },
      { kind: "entity", before: drug },
    ],
  ])("never overwrites another tab: %s", (_, current, change) => {
    const { operations, lost } = replay(current, [change]);
    expect([operations, lost]).toEqual([[], [change]]);
  });
});

describe("history", () => {
  const [first, second] = [[changed({ flagged: true })], [changed({ label: "Surgery" })]];

  test("undo and redo survive a reload", () => {
    const storage = memoryStorage();
    const before = new History(storage, 1, 7);
    before.record(first);
    before.record(second);
    before.undo();
    const after = new History(storage, 1, 7);
    expect([after.redo(), after.undo(), after.undo(), after.undo()]).toEqual([
      second,
      second,
      first,
      [],
    ]);
  });

  test("belongs to one user and one document", () => {
    const storage = memoryStorage();
    new History(storage, 1, 7).record(first);
    expect(new History(storage, 2, 7).canUndo || new History(storage, 1, 8).canUndo).toBe(false);
  });

  test("a new step ends what could be redone", () => {
    const history = new History(memoryStorage(), 1, 7);
    history.record(first);
    history.undo();
    history.record(second);
    expect(history.canRedo).toBe(false);
  });

  test("keeps the last twenty documents", () => {
    const storage = memoryStorage();
    for (let document = 1; document <= 25; document++)
      new History(storage, 1, document).record(first);
    expect([5, 6, 25].map((id) => new History(storage, 1, id).canUndo)).toEqual([
      false,
      true,
      true,
    ]);
  });
});

test("request ids are version 4 UUIDs", () => {
  expect(newUuid()).toMatch(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
});
