/** Converting between places in the text and places on the screen. */

import type { Label } from "../text/layout";
import { LABEL_HEIGHT } from "../text/layout";
import type { Span } from "../text/offsets";
import { type Box, hull, middle } from "../text/segments";
import type { Block } from "./Block";
import { startOf } from "./contents";
import type { Place } from "./scene";
import type { Sheet } from "./Sheet";

export interface ScreenPoint {
  x: number;
  y: number;
}

function drawnBlockAt(sheet: Sheet, offset: number): Block {
  const block = sheet.blockAt(offset);
  sheet.draw([block]);
  return block;
}

function screenRect(block: Block, areas: (Label & { height: number })[]): DOMRect | null {
  if (!areas.length) return null;
  const origin = block.origin();
  const { left, right } = hull(areas);
  const top = Math.min(...areas.map((area) => area.top));
  const bottom = Math.max(...areas.map((area) => area.top + area.height));
  return new DOMRect(origin.left + left, origin.top + top, right - left, bottom - top);
}

/** Of a place that runs through several blocks, the part in the first. */
export function rectOf(sheet: Sheet, place: Place): DOMRect | null {
  const height = sheet.metrics?.lineHeight;
  if (!height) return null;
  const onLine = (block: Block, box: Box) => ({ ...box, top: block.words.tops[box.line]!, height });
  const asArea = (label: Label) => ({ ...label, height: LABEL_HEIGHT });
  if (typeof place !== "string") {
    const block = drawnBlockAt(sheet, place[0]);
    const boxes = block.words.boxes(place);
    const areas = (boxes.length ? boxes : [block.words.glyphAt(place[0])]).map((box) =>
      onLine(block, box),
    );
    return screenRect(block, areas);
  }
  const { entities, relations } = sheet.contents;
  const entity = entities.get(relations.get(place)?.source ?? place);
  if (!entity) return null;
  const block = drawnBlockAt(sheet, startOf(entity));
  if (entity.id === place) {
    const parts = block.layout!.parts.filter(({ id }) => id === place);
    const areas = parts.flatMap(({ line, words, chip }) => [
      ...words.map((stretch) => onLine(block, { ...stretch, line })),
      ...(chip ? [asArea(chip)] : []),
    ]);
    return screenRect(block, areas);
  }
  // Of a relation's two stubs, one that is on screen.
  const other = drawnBlockAt(sheet, startOf(entities.get(relations.get(place)!.target)!));
  const labels = [...new Set([block, other])].flatMap((at) =>
    at
      .layout!.relations.filter(({ id }) => id === place)
      .map(({ label }) => screenRect(at, [asArea(label)])!),
  );
  return labels.find((rect) => !sheet.viewport.distanceTo(rect)) ?? labels[0] ?? null;
}

function lineUnder(sheet: Sheet, { x, y }: ScreenPoint) {
  const block = drawnBlockAt(sheet, sheet.blockAtHeight(y).span[0]);
  const origin = block.origin();
  const line = block.words.lineAt(y - origin.top);
  return { block, line, x: x - origin.left, y: y - origin.top - block.words.tops[line]! };
}

/** The grapheme nearest to a point, and the boundary of it that is nearer. */
export function textAt(sheet: Sheet, point: ScreenPoint): { glyph: Span; offset: number } {
  const { block, line, x } = lineUnder(sheet, point);
  const glyph = block.words.glyphNear(line, x);
  if (!glyph) {
    const offset = block.words.lineStart(line);
    return { glyph: [offset, offset], offset };
  }
  const isAfter = x > middle(glyph) !== glyph.rightToLeft;
  return { glyph: glyph.span, offset: glyph.span[isAfter ? 1 : 0] };
}

/** The shortest entity whose words are at a point. */
export function entityAt(sheet: Sheet, point: ScreenPoint): string | null {
  const { block, line, x, y } = lineUnder(sheet, point);
  if (y < 0 || y > sheet.metrics!.lineHeight) return null;
  const found = block.layout!.parts.find(
    (part) => part.line === line && part.words.some(({ left, right }) => left <= x && x <= right),
  );
  return found?.id ?? null;
}

export function offsetOnNextLine(sheet: Sheet, offset: number, direction: -1 | 1): number | null {
  if (!sheet.metrics) return null;
  let block = drawnBlockAt(sheet, offset);
  const from = block.words.glyphAt(offset);
  for (let line = from.line + direction; ; line += direction) {
    if (line < 0 || line >= block.words.lines) {
      const next = sheet.blocks[block.index + direction];
      if (!next) return null;
      block = drawnBlockAt(sheet, next.span[0]);
      line = direction > 0 ? 0 : block.words.lines - 1;
    }
    const glyph = block.words.glyphNear(line, middle(from));
    if (glyph) return glyph.span[0];
  }
}

/** Whole lines. */
export function visibleRange(sheet: Sheet): Span {
  const { top, bottom } = sheet.viewport.bounds();
  const first = lineUnder(sheet, { x: 0, y: top });
  const last = lineUnder(sheet, { x: 0, y: bottom });
  return [first.block.words.lineStart(first.line), last.block.words.lineStart(last.line + 1)];
}

/** The part of the browser's own selection that is in the text, if all of it is in the canvas. */
export function nativeSelection(sheet: Sheet): Span | null {
  const selection = getSelection();
  if (!selection || selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  if (!sheet.element.contains(range.commonAncestorContainer)) return null;
  const touched = sheet.blocks.filter(({ words }) => range.intersectsNode(words.node));
  const [first, last] = [touched[0], touched.at(-1)];
  if (!first || !last) return null;
  const inside = (block: Block, units: number) =>
    sheet.text.toOffset(sheet.text.toUnits(block.span[0]) + units);
  return [
    range.startContainer === first.words.node ? inside(first, range.startOffset) : first.span[0],
    range.endContainer === last.words.node ? inside(last, range.endOffset) : last.span[1],
  ];
}
