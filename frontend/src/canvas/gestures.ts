/** Turning presses, drags and releases of the mouse into the canvas's events. */

import type { EndName } from "../text/routes";
import type { Span } from "../text/offsets";
import { merged } from "../text/segments";
import { snapToGraphemes, snapToWords } from "../text/words";
import type { Feedback } from "./marks";
import { entityAt, nativeSelection, textAt } from "./places";
import type { BandEnd } from "./RubberBand";
import type { CanvasEvents, Modifiers, Scene } from "./scene";
import type { Sheet } from "./Sheet";

export interface DragFeedback extends Feedback {
  band?: [BandEnd, BandEnd];
}

/** What gestures need of the canvas. */
export interface Stage {
  readonly sheet: Sheet;
  readonly scene: Scene;
  readonly events: CanvasEvents;
  showFeedback(feedback: DragFeedback): void;
  /** Scrolls to an entity and draws the eye to it. */
  jumpTo(entity: string): void;
}

/** What a drag would do if it ended at a point. */
type Drag = (event: MouseEvent) => { feedback: DragFeedback; drop?: () => void };

const DRAG_THRESHOLD = 4;
const SCROLL_ZONE = 16;

const modifiersOf = (event: MouseEvent): Modifiers => ({
  exact: event.altKey,
  shift: event.shiftKey,
  ctrl: event.ctrlKey || event.metaKey,
});

function dataAt(target: EventTarget | null): DOMStringMap {
  const element = target instanceof Element ? target.closest("[data-item], [data-handle]") : null;
  return (element as HTMLElement | null)?.dataset ?? {};
}

function snapped({ text }: Sheet, span: Span, event: MouseEvent): Span | null {
  return (event.altKey ? snapToGraphemes : snapToWords)(text, span);
}

function textDrag(stage: Stage, press: MouseEvent): Drag {
  const { sheet } = stage;
  const anchor = textAt(sheet, press);
  const word = press.detail > 1 ? snapToWords(sheet.text, anchor.glyph) : null;
  const [start, end] = word ?? [anchor.offset, anchor.offset];
  const source = entityAt(sheet, press);
  return (event) => {
    const { offset } = textAt(sheet, event);
    const span = snapped(sheet, [Math.min(start, offset), Math.max(end, offset)], event);
    const target = entityAt(sheet, event);
    const ends = source && target && source !== target ? { source, target } : undefined;
    const drop = () => span && stage.events.onSelectText?.(span, modifiersOf(event), ends);
    return { feedback: { preview: span }, drop };
  };
}

function boundaryDrag(stage: Stage, id: string, press: MouseEvent): Drag {
  const { sheet } = stage;
  const { handle, fragment } = dataAt(press.target);
  const { spans } = sheet.contents.entities.get(id)!;
  const [start, end] = spans[Number(fragment)]!;
  // The knob hangs below the words. Level with it or with them, the pointer means their line.
  const { top, height } = (press.target as Element).getBoundingClientRect();
  const lift = press.y - top - height / 2 + sheet.metrics!.lineHeight / 3;
  return (event) => {
    const { offset } = textAt(sheet, { x: event.x, y: event.y - lift });
    const reach: Span =
      handle === "start" ? [Math.min(offset, end - 1), end] : [start, Math.max(offset, start + 1)];
    const whole = snapped(sheet, reach, event) ?? reach;
    // The other boundary stays, even inside a word.
    const moved: Span = handle === "start" ? [whole[0], end] : [start, whole[1]];
    const drop = () => {
      if (moved[0] === start && moved[1] === end) return;
      stage.events.onMoveBoundary?.(id, merged(spans.with(Number(fragment), moved)));
    };
    return { feedback: { preview: moved }, drop };
  };
}

/** A wire held at one entity, whose other end follows the pointer. */
function wireDrag(stage: Stage, fixed: string, moving: EndName, drop: (id: string) => void): Drag {
  const { sheet } = stage;
  const ordered = <T>(end: T): [string | T, string | T] =>
    moving === "target" ? [fixed, end] : [end, fixed];
  const accepts = (id: string) => id === fixed || (stage.events.canLink?.(...ordered(id)) ?? true);
  return (event) => {
    const { item = "" } = dataAt(document.elementFromPoint(event.x, event.y));
    const under = sheet.contents.entities.has(item) ? item : entityAt(sheet, event);
    const hovered = under === fixed ? null : under;
    const band = ordered<BandEnd>(hovered ?? { x: event.x, y: event.y });
    return { feedback: { hovered, accepts, band }, drop: () => hovered && drop(hovered) };
  };
}

function dragFrom(stage: Stage, press: MouseEvent): Drag | null {
  const { handle, item } = dataAt(press.target);
  const { entities, relations } = stage.sheet.contents;
  const selected = stage.scene.selected ?? "";
  if (handle === "start" || handle === "end") return boundaryDrag(stage, selected, press);
  if (handle === "source" || handle === "target") {
    const relation = relations.get(selected)!;
    return wireDrag(stage, relation[handle === "source" ? "target" : "source"], handle, (id) => {
      if (id !== relation[handle]) stage.events.onMoveEnd?.(selected, handle, id);
    });
  }
  if (!item) return stage.events.onSelectText ? textDrag(stage, press) : null;
  if (!stage.scene.editable || !entities.has(item)) return null;
  return wireDrag(stage, item, "target", (id) => stage.events.onLink?.(item, id));
}

function click(stage: Stage, press: MouseEvent, { handle, item, stub }: DOMStringMap): void {
  const { sheet, events } = stage;
  if (handle) return;
  const relation = sheet.contents.relations.get(item ?? "");
  const entity = item ?? entityAt(sheet, press);
  if (relation) {
    events.onClickRelation?.(relation.id, modifiersOf(press));
    if (stub) stage.jumpTo(stub === "source" ? relation.target : relation.source);
  } else if (entity) events.onClickEntity?.(entity, modifiersOf(press));
  else events.onClickNothing?.(textAt(sheet, press).offset, modifiersOf(press));
}

/** Follows one press to its release. Escape gives it up. */
function follow(stage: Stage, press: MouseEvent, destroyed: AbortSignal): void {
  const { viewport, element } = stage.sheet;
  const pressed = dataAt(press.target);
  const drag = dragFrom(stage, press);
  const ended = new AbortController();
  const signal = AbortSignal.any([ended.signal, destroyed]);
  let last = press;
  let dragging = drag !== null && press.detail > 1 && !pressed.item && !pressed.handle;

  const update = () => drag && dragging && stage.showFeedback(drag(last).feedback);
  const scrollAtEdges = () => {
    if (signal.aborted) return;
    const { top, bottom } = viewport.bounds();
    const past = last.y - Math.max(top + SCROLL_ZONE, Math.min(bottom - SCROLL_ZONE, last.y));
    if (dragging && past) viewport.scrollBy(past / 2);
    requestAnimationFrame(scrollAtEdges);
  };
  const finish = () => {
    ended.abort();
    delete element.dataset.dragging;
    if (dragging) stage.showFeedback({});
  };
  const move = (event: MouseEvent) => {
    // A menu or another window can take the release.
    if (!event.buttons) return finish();
    last = event;
    dragging ||= Math.hypot(event.x - press.x, event.y - press.y) >= DRAG_THRESHOLD;
    if (drag && dragging) element.dataset.dragging = pressed.handle ?? (pressed.item ? "link" : "");
    update();
  };
  const release = (event: MouseEvent) => {
    const drop = dragging ? drag?.(event).drop : undefined;
    finish();
    drop?.();
    if (!dragging && !nativeSelection(stage.sheet)) click(stage, press, pressed);
  };
  const escape = (event: KeyboardEvent) => {
    if (event.key !== "Escape" || !dragging) return;
    event.stopPropagation();
    finish();
  };

  const options = { signal, capture: true };
  addEventListener("mousemove", move, options);
  addEventListener("mouseup", release, options);
  addEventListener("scroll", update, options);
  addEventListener("keydown", escape, options);
  if (!drag) return;
  // The canvas shows the snapped words itself. Where nobody listens, the browser selects as usual.
  getSelection()?.removeAllRanges();
  addEventListener("selectstart", (event) => event.preventDefault(), options);
  update();
  scrollAtEdges();
}

export function listenForGestures(stage: Stage, signal: AbortSignal): void {
  const { element } = stage.sheet;
  const press = (event: MouseEvent) => {
    if (event.button === 0 && stage.sheet.metrics) follow(stage, event, signal);
  };
  const hover = (event: MouseEvent) => {
    if (event.buttons) return;
    const target = event.type === "mouseover" ? event.target : null;
    stage.showFeedback({ hovered: dataAt(target).item });
  };
  element.addEventListener("mousedown", press, { signal });
  element.addEventListener("mouseover", hover, { signal });
  element.addEventListener("mouseleave", hover, { signal });
}
