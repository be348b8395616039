import { expect, test } from "vitest";
import type { Author, GoldSummary } from "../../api/types";
import { nextStep } from "./steps";

const NONE = {
  documents: 0,
  with_gold: 0,
  imported: 0,
  ready: 0,
  more_ready: false,
  stale: 0,
  finished: 0,
  unfinished: 0,
  agreed: 0,
  with_open_questions: 0,
  open_questions: 0,
  with_opposites: 0,
  rules: {},
};

function titleFor(gold: Partial<GoldSummary>, members = 3, authors: Author[] = []) {
  return nextStep({ gold: { ...NONE, ...gold }, members, authors, labels: 4 }).title;
}

test("a study is led from importing to exporting", () => {
  expect(titleFor({}, 1)).toBe("Import documents");
  expect(titleFor({ documents: 5 }, 1)).toBe("Invite annotators");
  expect(titleFor({ documents: 5 })).toBe("Annotate");
  expect(titleFor({ documents: 5, ready: 5 })).toBe("Run the rules");
  expect(titleFor({ documents: 5, with_gold: 5, open_questions: 2 })).toBe(
    "Settle 2 open questions",
  );
  expect(titleFor({ documents: 5, with_gold: 5 })).toBe("Export the gold corpus");
});

test("stale gold is remade before its questions are answered", () => {
  expect(titleFor({ documents: 5, with_gold: 5, stale: 1, open_questions: 2 })).toBe(
    "Run the rules",
  );
});

test("two imported annotators need no invitation", () => {
  const authors = ["a", "b"].map((name) => ({
    name,
    kind: "annotator" as const,
    submitted: 1,
    imported: 0,
  }));
  expect(titleFor({ documents: 5 }, 1, authors)).toBe("Annotate");
});

test("documents without labels need labels before people", () => {
  const standing = { gold: { ...NONE, documents: 5 }, members: 1, authors: [], labels: 0 };
  expect(nextStep(standing).title).toBe("Choose labels");
  expect(nextStep({ ...standing, gold: NONE }).title).toBe("Import documents");
});
