/** Every shortcut of the review page. The sheet that lists them is drawn from this table. */

import { hiddenNames, oneText } from "../preferences";
import * as commands from "./commands";
import type { Command } from "./Desk";
import { TAKE_KEYS } from "./options";

interface Shortcut {
  /** As the sheet shows them. */
  keys: string[];
  /** More chords that do the same. */
  also?: string[];
  does: string;
  command: (chord: string) => Command;
}

const capitals = TAKE_KEYS.map((key) => key.toUpperCase());
const { choose } = commands;

export const SHORTCUTS: Record<string, Shortcut[]> = {
  Decide: [
    { keys: ["Enter"], does: "Accept gold as it stands", command: choose },
    { keys: capitals, does: "Take that annotator’s version", command: choose },
    { keys: ["K"], does: "Keep both, or all", command: choose },
    { keys: ["R"], does: "Reject", command: choose },
    { keys: ["1", "2"], also: [..."3456789"], does: "Any further option", command: choose },
    { keys: ["W"], does: "Say why, before you decide", command: () => commands.explain },
    { keys: ["L"], does: "Apply to like cases", command: () => commands.likeCases },
    { keys: ["O"], does: "Overrule another adjudicator", command: () => commands.overrule },
    { keys: ["E"], does: "Edit gold freely", command: () => commands.edit },
    { keys: ["U", "Ctrl+Z"], does: "Undo", command: () => commands.undo },
    { keys: ["Ctrl+Shift+Z"], does: "Redo", command: () => commands.redo },
  ],
  Move: [
    { keys: ["→", "↓"], does: "Move on without deciding", command: () => commands.move(1) },
    { keys: ["←", "↑"], does: "Go back", command: () => commands.move(-1) },
    { keys: ["Home"], does: "First difference", command: () => commands.toFirst },
    { keys: ["End"], does: "Past the last difference", command: () => commands.toEnd },
    { keys: ["F"], does: "Next flag or note", command: () => commands.nextRemark },
    { keys: ["N", ">"], does: "Next document", command: () => commands.nextDocument },
    { keys: ["P", "<"], does: "Previous document", command: () => commands.previousDocument },
  ],
  Document: [
    { keys: ["Ctrl+Enter"], does: "Accept the rest, and finish", command: () => commands.finish },
    { keys: ["M"], does: "Merge again by the rules", command: commands.merge },
    {
      keys: ["V"],
      does: "One text, or one for each layer",
      command: () => (_, review) => oneText.toggle(review),
    },
    {
      keys: ["H"],
      does: "Hide or show names",
      command: () => (_, review) => hiddenNames.toggle(review),
    },
    {
      keys: ["Esc"],
      does: "Dismiss messages",
      command: () => (desk) => desk.page.sender.dismiss(),
    },
    { keys: ["?"], does: "This sheet", command: () => (desk) => desk.set({ mode: "shortcuts" }) },
  ],
};

export function commandFor(chord: string): Command | undefined {
  const typed = chord.length === 1 ? chord.toUpperCase() : chord;
  return Object.values(SHORTCUTS)
    .flat()
    .find(({ keys, also = [] }) => keys.includes(typed) || also.includes(typed))
    ?.command(chord);
}
