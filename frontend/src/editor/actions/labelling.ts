/** Giving a label to whatever is selected: by key, by typed letters, or from the menu. */

import type { Editor } from "../Editor";
import { type Choice, keyedBeside, search } from "../labels/choices";
import { isEntity } from "../work/items";
import { caretOnScreen } from "./caret";
import { mark, relabelEntity } from "./entities";
import { addRelation, choicesBetween, relabelRelation } from "./relations";

/** Letters that follow each other this closely spell one name. */
const TYPING_MS = 600;
const SEPARATORS = [" ", "_", "-"];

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
  if (selection.kind === "text" && "source" in selection) {
    const joins = { source: selection.source, target: selection.target };
    const relations = choicesBetween(editor, joins).map((choice) => ({ ...choice, joins }));
    const links = keyedBeside(relations, labels.entities);
    // A search for "str" must find Strength before Strength-Drug, as it does on any other words.
    const searching = editor.snapshot().menu?.query;
    return {
      choices: searching ? [...labels.entities, ...links] : [...links, ...labels.entities],
      answer: (c) =>
        c.joins ? addRelation(editor, joins, c) : mark(editor, selection.spans, c.name),
    };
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
  // Reversed and joining choices are made anew for each question.
  const same = (c: Choice) => c === choice || ((c.reversed || c.joins) && c.name === choice.name);
  if (asked?.choices.some(same)) asked.answer(choice);
  else if (asked) editor.say(`${choice.name} is a label for words. Select some first.`);
}

/** It starts on the label that the selection has, if any. With a null query, keys still choose. */
export function openMenu(editor: Editor, query: string | null = ""): void {
  const current = ask(editor)?.choices.findIndex(({ name }) => name === editor.selected?.label);
  if (current !== undefined)
    editor.set({ menu: { query, active: query ? 0 : Math.max(0, current) } });
}

function spellingAt({ typed }: Editor, at: number): Editor["typed"] {
  return typed && at - typed.at < TYPING_MS ? typed : null;
}

/** One letter is a label's key. Only a second shows that a name is being typed. */
function isName(letters: string): boolean {
  return [...letters].length > 1;
}

/**
 * A label's key applies at once. If more letters follow quickly and spell the start of a name,
 * that label replaces it, so that typing a name does not run through one label for each letter.
 * A name that turns out to be no label's is taken back, and goes on in the search.
 */
export function typeLetter(editor: Editor, letter: string, at: number): void {
  const asked = ask(editor);
  if (!asked) return;
  const going = spellingAt(editor, at);
  const letters = (going?.letters ?? "") + letter;
  const [spelled] = going ? search(asked.choices, letters, false) : [];
  if (going && !spelled && isName(going.letters)) {
    editor.retract(going);
    return openMenu(editor, letters);
  }
  const choice = spelled ?? asked.choices.find(({ key }) => key === letter);
  if (!choice) return openMenu(editor, letter);
  const { selection, caret } = editor.snapshot();
  const typed =
    going && spelled
      ? { ...going, letters, at }
      : { letters: letter, at, changes: [], before: { selection, caret } };
  editor.typed = typed;
  asked.answer(choice);
  // Selecting the result has ended the spelling, as selecting anything does.
  editor.typed = typed;
}

/** True if the key only parts the words of a name that is being typed. */
export function typeSeparator(editor: Editor, key: string, at: number): boolean {
  const going = spellingAt(editor, at);
  if (!going || !isName(going.letters) || !SEPARATORS.includes(key)) return false;
  editor.typed = { ...going, letters: going.letters + key, at };
  return true;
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
