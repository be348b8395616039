import { expect, test } from "vitest";
import type { StudyProgress } from "../../api/types";
import { nextStep } from "./steps";

const START: StudyProgress = {
  documents: 5,
  plan: null,
  members: 3,
  team: 2,
  asked: 10,
  submitted: 0,
  authors: [],
  days: [],
  a_day: 0,
  days_left: null,
  rounds: [],
  with_gold: 0,
  imported_gold: 0,
  ready: 0,
  stale: 0,
  open_questions: 0,
  unfinished: 0,
};

const titleFor = (progress: Partial<StudyProgress>, labels = 4) =>
  nextStep({ ...START, ...progress }, labels).title;

test("a study is led from importing to releasing", () => {
  expect(titleFor({ documents: 0, members: 1 })).toBe("Add documents");
  expect(titleFor({ members: 1, team: 0 })).toBe("Invite annotators");
  expect(titleFor({})).toBe("Train the annotators");
  expect(titleFor({ submitted: 1 })).toBe("Wait for the annotators");
  expect(titleFor({ ready: 5 })).toBe("Run the rules");
  expect(titleFor({ with_gold: 5, open_questions: 2 })).toBe("Settle 2 open questions");
  expect(titleFor({ with_gold: 5, unfinished: 3 })).toBe("Finish the gold of 3 documents");
  expect(titleFor({ with_gold: 5 })).toBe("Release the corpus");
});

test("a release ends the study, until the project changes", () => {
  const after = (isCurrent: boolean, unfinished = 0) =>
    nextStep({ ...START, with_gold: 5, unfinished }, 4, { name: "1.0", isCurrent }).title;
  expect([after(true), after(true, 3)]).toEqual(["Released as 1.0", "Released as 1.0"]);
  expect(after(false)).toBe("Make a new release");
  expect(after(false, 3)).toBe("Finish the gold of 3 documents");
});

test("a manager with only one annotator is the second", () => {
  expect(titleFor({ members: 2, team: 1 })).toBe("Annotate");
});

test("a training round is waited for, and then opened", () => {
  const round = { name: "pilot", documents: 2, is_open: false, waiting_for: ["ben"] };
  expect(titleFor({ rounds: [round] })).toBe("Wait for the round pilot");
  expect(titleFor({ rounds: [{ ...round, waiting_for: [] }] })).toBe("Open the round pilot");
  expect(titleFor({ rounds: [{ ...round, is_open: true }] })).toBe("Wait for the annotators");
});

test("a plan needs as many people as it asks for", () => {
  expect(titleFor({ plan: { annotators: 3 } })).toBe("Invite annotators");
  expect(titleFor({ plan: { annotators: 2 } })).toBe("Wait for the annotators");
});

test("stale gold is remade before its questions are answered", () => {
  expect(titleFor({ with_gold: 5, stale: 1, open_questions: 2 })).toBe("Run the rules");
});

test("two imported annotators need no invitation", () => {
  const authors = ["a", "b"].map((name) => ({
    name,
    kind: "annotator" as const,
    username: null,
    is_member: false,
  }));
  expect(titleFor({ members: 1, team: 0, authors })).toBe("Annotate");
});

test("a layer that bears a new member’s name is offered for handing over", () => {
  const layer = { name: "Ann", kind: "annotator" as const, username: null, is_member: false };
  const own = { ...layer, name: "ann", username: "ann", is_member: true };
  expect(titleFor({ authors: [layer, own] })).toBe("Hand over the layer Ann");
  expect(titleFor({ team: 1, authors: [layer, { ...own, submitted: 1 }] })).toBe("Annotate");
});

test("documents without labels need labels before people", () => {
  expect(titleFor({ members: 1 }, 0)).toBe("Choose labels");
  expect(titleFor({ documents: 0 }, 0)).toBe("Add documents");
});
