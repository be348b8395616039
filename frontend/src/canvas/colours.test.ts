import { expect, test } from "vitest";

import { labelColours } from "./colours";

test("a label keeps its schema's colour, and twelve without one all differ", () => {
  const names = [..."abcdefghijkl"];
  const colourOf = labelColours([...names.map((name) => ({ name })), { name: "m", colour: "red" }]);
  expect(colourOf("m")).toBe("red");
  expect(new Set(names.map(colourOf)).size).toBe(12);
});

test("a label that no schema lists has the same colour everywhere", () => {
  expect(labelColours([{ name: "Drug" }])("ADE")).toBe(labelColours()("ADE"));
});
