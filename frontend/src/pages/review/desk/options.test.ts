import { expect, test } from "vitest";
import { difference, review } from "../fixtures";
import { optionsByKey } from "./options";

test("every option has a key, however many annotators there are", () => {
  const layers = ["ada", "ben", "cy", "di", "eve"].map((author) => ({ author, body: {} }));
  const disputed = difference("d", {
    options: [
      { id: "accept", action: "accept", title: "" },
      { id: "short", action: "take", title: "", annotators: ["ada", "cy"] },
      { id: "long", action: "take", title: "", annotators: ["ben", "di"] },
      { id: "none", action: "take", title: "", annotators: ["eve"] },
      { id: "both", action: "both", title: "" },
      { id: "vague", action: "other", title: "" },
      { id: "reject", action: "reject", title: "" },
    ],
  });
  const keys = [...optionsByKey(review("", { layers }), disputed)].map(
    ([key, { id }]) => `${key} ${id}`,
  );
  expect(keys.join(", ")).toBe(
    "Enter accept, a short, c short, b long, d long, 1 none, k both, 2 vague, r reject",
  );
});
