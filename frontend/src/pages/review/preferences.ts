/** How this browser shows a review. */

import { useSyncExternalStore } from "react";
import type { Review } from "../../api/types";

/** As many lines of text, with their labels, as fit a laptop's screen in all panes together. */
const MAX_STACKED_LINES = 12;
const LINE_LENGTH = 110;

const listeners = new Set<() => void>();

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** A switch that is as `usual` says until someone sets it. */
function preference(name: string, usual: (review: Review) => boolean) {
  const key = `twinmark:review:${name}`;
  function isOn(review: Review): boolean {
    const stored = localStorage.getItem(key);
    return stored === null ? usual(review) : stored === "true";
  }
  function toggle(review: Review): void {
    localStorage.setItem(key, String(!isOn(review)));
    for (const listener of listeners) listener();
  }
  return { isOn, toggle };
}

export const hiddenNames = preference("hidden-names", () => false);

export const oneText = preference("one-text", ({ document, layers }) => {
  const paragraphs = document.text.split("\n", MAX_STACKED_LINES);
  const lines = paragraphs.reduce(
    (sum, { length }) => sum + Math.ceil((length + 1) / LINE_LENGTH),
    0,
  );
  return lines * (layers.length + 1) > MAX_STACKED_LINES;
});

export function usePreference({ isOn }: ReturnType<typeof preference>, review: Review): boolean {
  return useSyncExternalStore(subscribe, () => isOn(review));
}
