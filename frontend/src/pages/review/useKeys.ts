import { useLayoutEffect } from "react";

/** Runs the action that a key is mapped to. Ctrl+Z is "undo"; other combinations are the browser's. */
export function useKeys(actions: Record<string, (() => void) | undefined>): void {
  useLayoutEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      // A held key must not answer one question after another.
      if (event.repeat || event.altKey) return;
      const key = event.key.toLowerCase();
      const name = event.ctrlKey || event.metaKey ? key === "z" && !event.shiftKey && "undo" : key;
      const action = name && actions[name];
      if (!action) return;
      event.preventDefault();
      action();
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  });
}
