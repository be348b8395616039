import { expect, test } from "vitest";
import type { Difference } from "../../../api/types";
import { difference, review } from "../fixtures";
import { Agenda, END, following } from "./agenda";

const ids = (differences: Difference[]) => differences.map(({ id }) => id).join(" ");

const GIVEN = [
  difference("plain", { spans: [[0, 30]] }),
  difference("opposite", { opposite: true }),
  difference("split", { kinds: ["split"], spans: [[10, 14]] }),
  difference("question", { state: "open" }),
];

test("questions come first, then opposites, then the rest in the order of the text", () => {
  expect(ids(new Agenda({}).ordered(GIVEN))).toBe("question opposite plain split");
});

test("what the queue was filtered for comes before all else", () => {
  expect(ids(new Agenda({ kind: "split" }).ordered(GIVEN))).toBe("split question opposite plain");
});

test("no answer from the server reorders the differences that have been shown", () => {
  const agenda = new Agenda({});
  agenda.ordered(GIVEN);
  const later = [
    difference("new", { state: "open" }),
    difference("plain", { state: "open" }),
    difference("question", { state: "decided" }),
  ];
  expect(ids(agenda.ordered(later))).toBe("question plain new");
});

test("a link to some words leads to the difference that fits them best, or to the words", () => {
  const start = (at: [number, number]) =>
    new Agenda({}).start(review("x".repeat(50), { differences: GIVEN }), at);
  expect(start([10, 15])).toEqual({ kind: "difference", id: "split" });
  expect(start([40, 45])).toEqual({ kind: "place", spans: [[40, 45]] });
  expect(start([60, 65])).toEqual({ kind: "difference", id: "question" });
});

test("of the differences that were passed over, only a question comes up again", () => {
  const [passed, last] = [difference("passed"), difference("last")];
  expect(following([passed, last], last)).toBe(END);
  expect(following([{ ...passed, state: "open" }, last], last)).toMatchObject({ id: "passed" });
});

test("an entity that only a relation's answer has changed still comes up", () => {
  const decided = (option: string) =>
    difference(option, { state: "decided", decision: { step: "s", option, title: "" } });
  const all = [difference("first"), decided("reject"), decided("needed")];
  expect(following(all, all[0]!)).toMatchObject({ id: "needed" });
});
