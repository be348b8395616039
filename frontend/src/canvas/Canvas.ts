import type { IndexedText } from "../text/offsets";
import { type DragFeedback, listenForGestures, type Stage } from "./gestures";
import { showMarks, showStates } from "./marks";
import { nativeSelection, offsetOnNextLine, rectOf, visibleRange } from "./places";
import { RubberBand } from "./RubberBand";
import type { CanvasEvents, CanvasHandle, Place, Scene } from "./scene";
import { Sheet } from "./Sheet";

const PULSE = [{ boxShadow: "0 0 0 0 var(--colour)" }, { boxShadow: "0 0 0 12px transparent" }];

/** Draws a text with its entities and relations inside `host`, and reports what the mouse does. */
export class Canvas implements CanvasHandle, Stage {
  readonly sheet: Sheet;
  events: CanvasEvents = {};
  scene: Scene = { entities: [], relations: [] };
  private feedback: DragFeedback = {};
  private readonly band: RubberBand;
  private readonly destroyed = new AbortController();
  private readonly resizes = new ResizeObserver(() => this.refreshSoon());
  private frame = 0;
  private reported = "";

  constructor(host: HTMLElement, text: IndexedText) {
    this.sheet = new Sheet(text, () => this.decorate());
    this.band = new RubberBand(this.sheet);
    host.append(this.sheet.element);
    const { signal } = this.destroyed;
    listenForGestures(this, signal);
    addEventListener("scroll", () => this.refreshSoon(), { signal, capture: true, passive: true });
    addEventListener("resize", () => this.refreshSoon(), { signal });
    addEventListener("copy", (event) => this.copy(event), { signal });
    this.resizes.observe(this.sheet.gauge);
  }

  /** Draws at once, so that the scene is in the very next frame. */
  show(scene: Scene): void {
    const before = this.scene;
    const keys = Object.keys({ ...before, ...scene }) as (keyof Scene)[];
    if (this.sheet.metrics && keys.every((key) => scene[key] === before[key])) return;
    this.scene = scene;
    if (scene.entities !== before.entities || scene.relations !== before.relations) {
      this.sheet.setItems(scene);
      if (this.sheet.drawn.size) {
        // What has been measured still holds, so this needs no layout of the page.
        const isDecorated = this.sheet.draw([...this.sheet.drawn]);
        // One layout follows, once every canvas has written, and leaves the frame only the painting.
        queueMicrotask(() => this.refresh());
        if (isDecorated) return;
      } else {
        // The rest follows the first frame, when the width is first reported.
        this.sheet.drawWithin(0);
      }
    }
    this.decorate();
  }

  showFeedback(feedback: DragFeedback): void {
    const before = this.feedback;
    this.feedback = feedback;
    // Drawing the marks again would take a handle from under the pointer that is about to press it.
    if (feedback.preview !== before.preview) this.decorate();
    else this.showStates();
  }

  private decorate(): void {
    showMarks([...this.sheet.drawn], this.scene, this.sheet.contents, this.feedback);
    this.showStates();
  }

  private showStates(): void {
    const { linking } = this.scene;
    this.band.show(this.feedback.band ?? (linking ? [linking.source, linking.target] : null));
    showStates([...this.sheet.drawn], this.scene, this.sheet.contents, this.feedback);
  }

  private refreshSoon(): void {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      this.refresh();
    });
  }

  private refresh(): void {
    if (this.destroyed.signal.aborted) return;
    this.sheet.drawNear();
    if (!this.events.onVisibleRange || !this.sheet.metrics) return;
    const range = visibleRange(this.sheet);
    if (range.join() !== this.reported) this.events.onVisibleRange(range);
    this.reported = range.join();
  }

  /** Copies the document's own characters: the browser's selection, or else what is chosen. */
  private copy(event: ClipboardEvent): void {
    const { sheet, scene } = this;
    const selection = nativeSelection(sheet);
    if (!selection && isCopyingOtherText(event.target)) return;
    const entity = sheet.contents.entities.get(scene.selected ?? "");
    const spans = selection ? [selection] : scene.pending?.length ? scene.pending : entity?.spans;
    if (!spans) return;
    event.clipboardData?.setData("text/plain", sheet.text.covered(spans));
    event.preventDefault();
  }

  reveal(place: Place): void {
    const { sheet } = this;
    const distance = () => {
      const rect = rectOf(sheet, place);
      return rect ? sheet.viewport.distanceTo(rect) : 0;
    };
    // Blocks that come near are drawn and so change height, which may move the place again.
    for (let tries = 0, by = distance(); by && tries < 3; tries++, by = distance()) {
      sheet.viewport.scrollBy(by);
      sheet.drawNear();
    }
  }

  jumpTo(entity: string): void {
    this.reveal(entity);
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const chip = this.sheet.element.querySelector(`[data-entity="${CSS.escape(entity)}"]`);
    chip?.animate(PULSE, { duration: 600, iterations: 2, easing: "ease-out" });
  }

  rectOf(place: Place): DOMRect | null {
    return rectOf(this.sheet, place);
  }

  offsetOnNextLine(offset: number, direction: -1 | 1): number | null {
    return offsetOnNextLine(this.sheet, offset, direction);
  }

  destroy(): void {
    this.destroyed.abort();
    this.resizes.disconnect();
    cancelAnimationFrame(this.frame);
    this.sheet.element.remove();
  }
}

function isCopyingOtherText(target: EventTarget | null): boolean {
  const isField = target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;
  return isField ? target.selectionStart !== target.selectionEnd : !getSelection()?.isCollapsed;
}
