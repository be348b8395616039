import { type MouseEvent, type RefObject, useEffect } from "react";
import { chordOf, press } from "../actions/keys";
import type { Editor } from "../Editor";

const FIELDS = "input:not([type=checkbox]), textarea, select";

/** Keys that a focused control, or a panel that scrolls, has its own use for. */
function belongsTo(target: Element, chord: string): boolean {
  if (chord === "Enter" || chord === "Space") return target.matches("button, a, input, summary");
  return ["↑", "↓", "Home", "End"].includes(chord) && target.closest("[data-scrolls]") !== null;
}

/**
 * Sends keys to the editor unless a field or a dialog has them, and keeps the focus on the text.
 * Returns the handler that stops a clicked button from taking the focus, and Enter and Space with it.
 */
export function useKeyboard(editor: Editor, text: RefObject<HTMLElement | null>) {
  useEffect(() => {
    const toText = () => text.current?.focus({ preventScroll: true });
    function onKeyDown(event: KeyboardEvent) {
      const { target } = event;
      if (event.defaultPrevented || event.isComposing || !(target instanceof Element)) return;
      const chord = chordOf(event);
      const { dialog } = editor.snapshot();
      if (dialog && !(dialog === "checks" && chord === "Ctrl+Enter")) return;
      if (chord === "Esc" || chord === "Ctrl+Enter") toText();
      if (target.matches(FIELDS) ? chord !== "Ctrl+Enter" : belongsTo(target, chord)) return;
      if (press(editor, event)) event.preventDefault();
    }
    addEventListener("keydown", onKeyDown);
    // A note is saved when its field loses the focus.
    addEventListener("pagehide", toText);
    return () => {
      removeEventListener("keydown", onKeyDown);
      removeEventListener("pagehide", toText);
    };
  }, [editor, text]);

  useEffect(() => {
    if (document.activeElement === document.body) text.current?.focus({ preventScroll: true });
  });

  return (event: MouseEvent) => {
    const target = event.target as Element;
    if (!target.closest("button") || target.closest("dialog")) return;
    event.preventDefault();
    text.current?.focus({ preventScroll: true });
  };
}
