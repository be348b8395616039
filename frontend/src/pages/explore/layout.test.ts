import { expect, test } from "vitest";
import { inLines, layOut, MAX_ROWS, MIN_ROWS, ROW } from "./layout";

function branch(relation: string, outgoing: boolean, counts: number[]) {
  const stops = counts.map((documents, n) => {
    const phrase = `${relation} ${n}`;
    return { phrase, text: phrase, label: "medC", documents };
  });
  return { relation, outgoing, documents: counts[0]!, stops, total: stops.length };
}

test("a rare relation keeps a row beside a common one, and no two rows overlap", () => {
  const common = branch("treats", true, Array<number>(30).fill(5));
  const { branches, height, hidden } = layOut(
    [common, branch("worsens", true, [1, 1]), branch("side_effect_of", false, [2])],
    1000,
  );
  expect(branches.map(({ stops }) => stops.length)).toEqual([1, MAX_ROWS - 1, 1]);
  expect(hidden).toBe(33 - MAX_ROWS - 1);
  expect(branches[0]!.y).toBe(height / 2);
  const rows = branches.slice(1).flatMap(({ stops }) => stops.map(({ y }) => y));
  expect(rows.every((y, n) => y - (rows[n - 1] ?? -ROW / 2) >= ROW)).toBe(true);
  expect(rows.at(-1)).toBe(height - ROW / 2);
});

test("a low window gets fewer rows, and the links left out are counted", () => {
  const many = [..."abcdefgh"].map((name) => branch(name, true, [3, 2, 1]));
  for (const room of [290, 350, 410, 470]) {
    const { height } = layOut(many, room);
    expect(height).toBeLessThanOrEqual(room);
    expect(height).toBeGreaterThan(room - ROW);
  }
  expect(layOut(many, 0).hidden).toBe(24 - MIN_ROWS);
});

test("a long phrase takes two lines at most", () => {
  expect(inLines("rash", 10)).toEqual(["rash"]);
  expect(inLines("small cell lung cancer stage two", 12)).toEqual(["small cell ", "lung cancer…"]);
});
