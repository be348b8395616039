/** What changes without a new layout: the selection and its handles, the caret and the like. */

import type { EndName } from "../text/routes";
import type { Span } from "../text/offsets";
import { widened } from "../text/segments";
import type { Block } from "./Block";
import styles from "./marks.module.css";
import type { Contents } from "./contents";
import { stepTowards } from "./drawing";
import { html, placed } from "./elements";
import type { Scene } from "./scene";

/** What the pointer is doing, shown on top of the scene. */
export interface Feedback {
  hovered?: string | null;
  /** The words that a drag would choose if it ended now. */
  preview?: Span | null;
  /** While a wire is dragged, whether it may end on an entity. */
  accepts?: (entity: string) => boolean;
}

function handle(name: "start" | "end" | EndName, x: number, y: number): HTMLElement {
  const element = html(styles.handle);
  element.dataset.handle = name;
  Object.assign(element.style, { left: `${x}px`, top: `${y}px` });
  return element;
}

function boundaryHandles({ words, span }: Block, spans: readonly Span[]): HTMLElement[] {
  return spans.flatMap(([start, end], fragment) =>
    (["start", "end"] as const).flatMap((name) => {
      const offset = name === "start" ? start : end - 1;
      if (offset < span[0] || offset >= span[1]) return [];
      const glyph = words.glyphAt(offset);
      const side = (name === "start") === glyph.rightToLeft ? "right" : "left";
      const element = handle(name, widened(glyph, 2)[side], words.tops[glyph.line]!);
      Object.assign(element.dataset, { fragment, side });
      return [element];
    }),
  );
}

function endHandles({ layout }: Block, id: string): HTMLElement[] {
  return layout!.relations
    .filter((relation) => relation.id === id)
    .flatMap(({ points, stub }) =>
      (stub ? [stub] : (["source", "target"] as const)).map((name) => {
        const [end, next] = name === "source" ? points : points.toReversed();
        // On the wire, so that the chip and the arrowhead still show.
        return handle(name, ...stepTowards(end!, next!, name === "target" ? 9 : 4));
      }),
    );
}

/** Reads. */
function marksOf(block: Block, scene: Scene, contents: Contents, { preview }: Feedback) {
  const over = (kind: "pending" | "caret", span: Span | null | undefined) =>
    (span ? block.words.boxes(span) : []).map((box) => {
      const element = placed(html(styles[kind]), widened(box, 1), block.words.tops[box.line]!);
      element.dataset[kind] = "";
      return element;
    });
  const marks = [...(scene.pending ?? []), preview].flatMap((span) => over("pending", span));
  if (preview) return marks;
  marks.push(...over("caret", scene.caret));
  // Measured now, so that the handles which come with a label need no layout of their own.
  for (const [start, end] of scene.pending ?? (scene.caret ? [scene.caret] : [])) {
    block.words.glyphAt(start);
    block.words.glyphAt(end - 1);
  }
  const entity = contents.entities.get(scene.selected ?? "");
  const item = entity ?? contents.relations.get(scene.selected ?? "");
  if (!scene.editable || !item || item.suggested) return marks;
  return marks.concat(entity ? boundaryHandles(block, entity.spans) : endHandles(block, item.id));
}

export function showMarks(blocks: Block[], scene: Scene, contents: Contents, feedback: Feedback) {
  const marks = blocks.map((block) => marksOf(block, scene, contents, feedback));
  blocks.forEach((block, index) => block.marks.replaceChildren(...marks[index]!));
}

export function showStates(blocks: Block[], scene: Scene, contents: Contents, feedback: Feedback) {
  const { hovered, accepts } = feedback;
  const joined = contents.joinedTo(scene.selected);
  const quietens = joined.size > 0;
  const lit = accepts ? new Set<string>() : contents.joinedTo(hovered);
  for (const id of [hovered, scene.linking?.source, scene.linking?.target]) if (id) lit.add(id);
  for (const block of blocks) {
    for (const [id, elements] of block.picture!.items()) {
      const isRelation = contents.relations.has(id);
      const standsOut = id === scene.selected || joined.has(id) || lit.has(id);
      const recedes = accepts ? isRelation || !accepts(id) : quietens && isRelation;
      for (const element of elements) {
        element.toggleAttribute("data-selected", id === scene.selected);
        element.toggleAttribute("data-lit", standsOut);
        element.toggleAttribute("data-receding", recedes && !standsOut);
      }
    }
  }
}
