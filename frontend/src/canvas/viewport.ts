/** The part of the window that a canvas shows in, whichever ancestor scrolls it. */

export class Viewport {
  constructor(private readonly element: HTMLElement) {}

  /** Looked for each time, because it depends on whether the text overflows. */
  private scroller(): Element | null {
    for (let at = this.element.parentElement; at && at !== document.body; at = at.parentElement) {
      const scrolls = /auto|scroll/.test(getComputedStyle(at).overflowY);
      if (scrolls && at.scrollHeight > at.clientHeight) return at;
    }
    return null;
  }

  bounds(): { top: number; bottom: number } {
    const rect = this.scroller()?.getBoundingClientRect();
    return {
      top: Math.max(0, rect?.top ?? 0),
      bottom: Math.min(innerHeight, rect?.bottom ?? innerHeight),
    };
  }

  scrollBy(top: number): void {
    (this.scroller() ?? window).scrollBy({ top, behavior: "instant" });
  }

  /** How far to scroll: a little for what is at the edge, and to the middle for what is far. */
  distanceTo(rect: DOMRect): number {
    const { top, bottom } = this.bounds();
    const margin = Math.min(48, (bottom - top) / 6);
    if (rect.top >= top && rect.bottom <= bottom) return 0;
    const toTop = rect.top - top - margin;
    const toBottom = rect.bottom - bottom + margin;
    const isFar = rect.bottom < top - 2 * margin || rect.top > bottom + 2 * margin;
    return Math.min(toTop, isFar ? (toTop + toBottom) / 2 : rect.top < top ? toTop : toBottom);
  }
}
