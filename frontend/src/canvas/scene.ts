/** What the canvas draws, and what it reports. Offsets are code points, end exclusive. */

import type { Span } from "../text/offsets";

/** An entity or relation of a layer fits as it is: spread it, and add `colour` and the rest. */
export interface SceneItem {
  /** Unique among the scene's entities and relations together. */
  id: string;
  label: string;
  /** Any CSS colour, usually from `labelColours`. Readable tints are derived for each theme. */
  colour?: string;
  /** A few characters after the label, such as an attribute's value or who marked the item. */
  badge?: string;
  /** Drawn dashed, with its confidence. */
  suggested?: boolean;
  confidence?: number | null;
  /** A relation that the schema forbids, or an entity that lacks a required link. */
  invalid?: boolean;
  /** Any note shows as a mark on the label. */
  notes?: readonly string[];
  flagged?: boolean;
  tone?: "dimmed" | "emphasised";
}

export interface SceneEntity extends SceneItem {
  spans: readonly Span[];
}

/** Not drawn unless both its ends are in the scene. */
export interface SceneRelation extends SceneItem {
  source: string;
  target: string;
}

/**
 * Items are compared by value, and only the blocks of text that changed are drawn again. While
 * `entities` and `relations` are the same arrays as before, they are not even compared.
 */
export interface Scene {
  entities: readonly SceneEntity[];
  relations: readonly SceneRelation[];
  /** The id of an entity or a relation. It stands out, with whatever it is joined to. */
  selected?: string | null;
  /** Text that is chosen and has no label yet. Copying copies it. */
  pending?: readonly Span[];
  /** The word that the keyboard is on. */
  caret?: Span | null;
  /** A relation being made by keyboard, or waiting for its label: drawn as the rubber band. */
  linking?: { source: string; target: string } | null;
  /** Allows the drags that make relations and move boundaries and ends. */
  editable?: boolean;
}

export interface Modifiers {
  /** Alt was held. */
  exact: boolean;
  shift: boolean;
  /** Ctrl, or Command on a Mac. */
  ctrl: boolean;
}

/** Spans come trimmed and snapped: to words, or to graphemes where `exact` is set. */
export interface CanvasEvents {
  /**
   * Text was dragged over or double-clicked. The browser's own selection is then cleared.
   * `ends` is given when the drag went from one entity's words to another's.
   */
  onSelectText?: (
    span: Span,
    modifiers: Modifiers,
    ends?: { source: string; target: string },
  ) => void;
  /** A click on an entity's chip or words. Among nested entities, the words mean the shortest. */
  onClickEntity?: (id: string, modifiers: Modifiers) => void;
  /** A click on a relation's label or line. A stub's far end is also scrolled into view. */
  onClickRelation?: (id: string, modifiers: Modifiers) => void;
  /** `offset` is the nearest place in the text, for the caret. */
  onClickNothing?: (offset: number, modifiers: Modifiers) => void;
  /** A drag from one entity's chip to another entity's chip or words. */
  onLink?: (source: string, target: string) => void;
  /** Asked when such a drag starts, so that entities which cannot be joined recede. */
  canLink?: (source: string, target: string) => boolean;
  /** A handle of the selected entity was dragged. `spans` are all its fragments afterwards. */
  onMoveBoundary?: (id: string, spans: Span[]) => void;
  /** One end of the selected relation was dragged onto another entity. */
  onMoveEnd?: (id: string, end: "source" | "target", entity: string) => void;
  /** The part of the text that is on screen changed. At most once a frame or an edit. */
  onVisibleRange?: (span: Span) => void;
}

/** An item's id, or a stretch of text. */
export type Place = string | Span;

/** What a page may ask of the canvas. Each call first draws whatever it needs. */
export interface CanvasHandle {
  /** Scrolls as little as shows the place; one that is off screen goes to the middle. */
  reveal(place: Place): void;
  /** In viewport coordinates: an entity's chip and words, a relation's label, a span's words. */
  rectOf(place: Place): DOMRect | null;
  /** The offset straight above (-1) or below (1) on the next line with text; null at the ends. */
  offsetOnNextLine(offset: number, direction: -1 | 1): number | null;
}
