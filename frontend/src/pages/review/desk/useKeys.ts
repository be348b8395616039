import { useLayoutEffect } from "react";
import { chordOf } from "../../../editor/actions/keys";
import type { Desk } from "./Desk";
import { commandFor } from "./keys";

const ARROWS = ["←", "→", "↑", "↓"];

/** Sends keys to the desk, unless a field, a dialog or the editor has them. */
export function useKeys(desk: Desk): void {
  useLayoutEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      const { target } = event;
      if (event.defaultPrevented || event.isComposing || !(target instanceof Element)) return;
      if (desk.snapshot().mode !== "deciding" || target.closest("input, select, dialog")) return;
      const chord = chordOf(event);
      if (chord === "Enter" && target.matches("button, a, summary")) return;
      const command = commandFor(chord);
      if (!command) return;
      event.preventDefault();
      // A key that is held down must not decide one difference after another.
      if (!event.repeat || ARROWS.includes(chord)) desk.run(command);
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [desk]);
}
