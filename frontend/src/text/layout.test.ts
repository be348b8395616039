import { expect, test } from "vitest";

import { type EntityShape, LABEL_HEIGHT, type Layout, layOut, MARGIN, ROW_HEIGHT } from "./layout";
import type { RelationShape } from "./routes";

const PAGE = { width: 600, lines: 4, lineHeight: 20, roomy: true };

function entity(id: string, ...boxes: [line: number, left: number, right: number][]): EntityShape {
  const fragments = boxes.map(([line, left, right]) => [{ line, left, right }]);
  const size = boxes.reduce((sum, [, left, right]) => sum + right - left, 0);
  return { id, fragments, size, continued: false, chipWidth: () => 40 };
}

function relation(source: string, target: string, id = source + target): RelationShape {
  return { id, source, target, labelWidth: (stub) => (stub ? 110 : 50) };
}

const chipOf = (layout: Layout, id: string) => layout.parts.find((part) => part.id === id)!.chip!;

test("only a line with an entity gets room", () => {
  const { tops } = layOut([entity("a", [2, 0, 50])], [], { ...PAGE, roomy: false });
  expect(tops).toEqual([0, 20, 40 + ROW_HEIGHT, 60 + ROW_HEIGHT, 80 + ROW_HEIGHT]);
});

test("an arc between neighbours runs from chip to chip and takes no more room", () => {
  const entities = [entity("a", [0, 0, 60]), entity("b", [0, 200, 260])];
  const layout = layOut(entities, [relation("b", "a")], PAGE);
  expect(layout.tops[0]).toBe(ROW_HEIGHT);
  expect(layout.relations[0]!.points.map(([x]) => x)).toEqual([210, 50]);
});

test("an outer entity's chip is above that of the entity inside it, with its reach shown", () => {
  const layout = layOut([entity("outer", [0, 0, 300]), entity("inner", [0, 0, 50])], [], PAGE);
  expect(chipOf(layout, "outer").top).toBe(chipOf(layout, "inner").top - ROW_HEIGHT);
  expect(layout.parts.filter(({ raised }) => raised).map(({ id }) => id)).toEqual(["outer"]);
});

test("words that wrap need one chip, and fragments on two lines need two", () => {
  const apart = entity("a", [0, 550, 600], [1, 0, 40]);
  const wrapped = { ...apart, fragments: [apart.fragments.flat()] };
  const chips = (shape: EntityShape) => layOut([shape], [], PAGE).parts.map(({ chip }) => !!chip);
  expect(chips(wrapped)).toEqual([true, false]);
  expect(chips(apart)).toEqual([true, true]);
});

test("a relation to the next line is one wire, from under the upper words", () => {
  const entities = [entity("a", [0, 300, 360]), entity("b", [1, 0, 60])];
  const { relations, tops } = layOut(entities, [relation("a", "b")], PAGE);
  expect(relations.map(({ stub }) => stub)).toEqual([null]);
  const [x, y] = relations[0]!.points[0]!;
  expect(x > 300 && x < 360).toBe(true);
  expect(y).toBe(tops[0]! + PAGE.lineHeight);
});

test("far ends get a stub each, and an end in another block gets none here", () => {
  const entities = [entity("a", [0, 0, 60]), entity("b", [3, 0, 60])];
  const { relations } = layOut(entities, [relation("a", "b"), relation("far", "b")], PAGE);
  const stubs = relations.map(({ id, stub }) => `${id} ${stub}`);
  expect(stubs).toEqual(["ab source", "ab target", "farb target"]);
});

test("no wire hangs from words that two entities share", () => {
  const entities = [entity("a", [0, 0, 60]), entity("twin", [0, 0, 60]), entity("b", [1, 0, 60])];
  const { relations } = layOut(entities, [relation("a", "b")], PAGE);
  expect(relations.map(({ stub }) => stub)).toEqual(["source", "target"]);
});

test("a relation that shows at one end alone is a stub there, however near the other is", () => {
  const entities = [entity("a", [0, 0, 60]), entity("b", [0, 200, 260])];
  const { relations } = layOut(entities, [{ ...relation("a", "b"), onlyAt: "target" }], PAGE);
  expect(relations.map(({ stub }) => stub)).toEqual(["target"]);
});

function crowdedPage(seed: number) {
  let state = seed;
  const below = (limit: number) => (state = (state * 48_271) % 2_147_483_647) % limit;
  const width = 130 + below(700);
  const entities = Array.from({ length: 1 + below(25) }, (_, index) => {
    const boxes = Array.from({ length: below(5) ? 1 : 2 }, (): [number, number, number] => {
      const left = below(width - 10);
      return [below(PAGE.lines), left, Math.min(width, left + 5 + below(150))];
    });
    const chipWidth = 25 + below(130);
    return { ...entity(`e${index}`, ...boxes), chipWidth: () => chipWidth };
  });
  const anyEntity = () => `e${below(entities.length)}`;
  const relations = Array.from({ length: below(30) }, (_, index) =>
    relation(anyEntity(), anyEntity(), `r${index}`),
  );
  return { entities, relations, page: { ...PAGE, width, roomy: seed % 2 === 0 } };
}

test("on crowded pages everything is drawn, and no label or wire covers a line or a label", () => {
  for (let seed = 1; seed <= 60; seed++) {
    const { entities, relations, page } = crowdedPage(seed);
    const layout = layOut(entities, relations, page);
    const onText = (top: number, bottom: number) =>
      layout.tops.slice(0, -1).some((line) => top < line + page.lineHeight && line < bottom);
    const labels = [
      ...layout.parts.flatMap(({ chip }) => chip ?? []),
      ...layout.relations.map(({ label }) => label),
    ];
    const badLabels = labels.filter(
      (a) =>
        a.left < -MARGIN ||
        a.right > page.width + MARGIN ||
        a.top < 0 ||
        onText(a.top, a.top + LABEL_HEIGHT) ||
        labels.some(
          (b) =>
            a !== b &&
            a.left < b.right &&
            b.left < a.right &&
            Math.abs(a.top - b.top) < LABEL_HEIGHT,
        ),
    );
    const badWires = layout.relations.filter(({ points }) => {
      const heights = points.map(([, y]) => y);
      return points.length < 2 || onText(Math.min(...heights), Math.max(...heights));
    });
    const undrawn = [
      ...entities.filter(({ id }) => !chipOf(layout, id)),
      ...relations.filter(({ id }) => {
        const stubs = layout.relations.filter((drawn) => drawn.id === id).map(({ stub }) => stub);
        return !["null", "source,target"].includes(stubs.map(String).join());
      }),
    ];
    expect([...badLabels, ...badWires, ...undrawn], `seed ${seed}`).toEqual([]);
  }
}, 60_000);
