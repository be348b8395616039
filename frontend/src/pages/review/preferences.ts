/** How this browser shows a review. */

import { useSyncExternalStore } from "react";
import type { Review } from "../../api/types";

/** Up to this many characters in all its panes, a document is shown once for each layer. */
const MAX_STACKED = 2400;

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

export const oneText = preference(
  "one-text",
  ({ document, layers }) => document.text.length * (layers.length + 1) > MAX_STACKED,
);

export function usePreference({ isOn }: ReturnType<typeof preference>, review: Review): boolean {
  return useSyncExternalStore(subscribe, () => isOn(review));
}
