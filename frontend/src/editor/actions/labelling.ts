/** Giving a label to whatever is selected: by key, by typed letters, or from the menu. */

import type { Editor } from "../Editor";
import { type Choice, search } from "../labels/choices";
import { isEntity } from "../work/items";
import { caretOnScreen } from "./caret";
import { mark, relabelEntity } from "./entities";
import { addRelation, choicesBetween, relabelRelation } from "./relations";

/** Letters that follow each other this closely spell one name. */
const TYPING_MS = 600;

interface Question {
  choices: Choice[];
  answer: (choice: Choice) => void;
}

function question(editor: Editor): Question | null {
  const { selection, selected, labels } = editor;
  if (selected && isEntity(selected)) {
    return { choices: labels.entities, answer: (c) => relabelEntity(editor, selected, c.name) };
  }
  if (selected) {
    const choices = choicesBetween(editor, selected);
    return { choices, answer: (choice) => relabelRelation(editor, selected, choice) };
  }
  if (selection.kind === "pair" || (selection.kind === "aim" && !selection.id)) {
    const choices = choicesBetween(editor, selection);
    return { choices, answer: (choice) => addRelation(editor, selection, choice) };
  }
  const caret = selection.kind === "none" && caretOnScreen(editor);
  const spans = selection.kind === "text" ? selection.spans : caret && [caret];
  return spans ? { choices: labels.entities, answer: (c) => mark(editor, spans, c.name) } : null;
}

/** The labels that the selection can take, less those that the menu's query rules out. */
export function offered(editor: Editor): Choice[] {
  return search(question(editor)?.choices ?? [], editor.snapshot().menu?.query ?? "");
}

function ask(editor: Editor): Question | null {
  if (!editor.mayEdit()) return null;
  const asked = question(editor);
  if (!asked) editor.say("Select some words first: drag over them, or use the arrow keys.");
  return asked;
}

export function choose(editor: Editor, choice: Choice): void {
  const asked = ask(editor);
  if (asked?.choices.some((c) => c === choice || (c.reversed && c.name === choice.name))) {
    asked.answer(choice);
  } else if (asked) editor.say(`${choice.name} is a label for words. Select some first.`);
}

/** It starts on the label that the selection has, if any. With a null query, keys still choose. */
export function openMenu(editor: Editor, query: string | null = ""): void {
  const current = ask(editor)?.choices.findIndex(({ name }) => name === editor.selected?.label);
  if (current !== undefined)
    editor.set({ menu: { query, active: query ? 0 : Math.max(0, current) } });
}

/**
 * A label's key applies at once. If more letters follow quickly and spell the start of a name,
 * that label replaces it, so that typing a name does not run through one label for each letter.
 */
export function typeLetter(editor: Editor, letter: string, at: number): void {
  const asked = ask(editor);
  if (!asked) return;
  const going = editor.typed && at - editor.typed.at < TYPING_MS ? editor.typed : null;
  const [spelled] = going ? search(asked.choices, going.letters + letter, false) : [];
  const choice = spelled ?? asked.choices.find(({ key }) => key === letter);
  if (!choice) return openMenu(editor, letter);
  const typed =
    going && spelled
      ? { ...going, letters: going.letters + letter, at }
      : { letters: letter, at, recorded: false };
  editor.typed = typed;
  asked.answer(choice);
  // Selecting the result has ended the spelling, as selecting anything does.
  editor.typed = typed;
}

export function moveInMenu(editor: Editor, direction: -1 | 1): void {
  const menu = editor.snapshot().menu!;
  const { length } = offered(editor);
  if (length)
    editor.set({ menu: { ...menu, active: (menu.active + direction + length) % length } });
}

export function chooseActive(editor: Editor): void {
  const choice = offered(editor)[editor.snapshot().menu!.active];
  if (choice) choose(editor, choice);
}
