/** What the editor's unit tests are built from. */

import { vi } from "vitest";
import type { Entity, Layer, LayerState, Project, Relation, Span } from "../api/types";
import { press } from "./actions/keys";
import { Editor } from "./Editor";
import { History } from "./edits/history";
import { Labels } from "./labels/labels";
import { Outbox } from "./saving/outbox";
import { Shelf } from "./saving/shelf";

export function entity(id: string, label: string, ...spans: Span[]): Entity {
  return { id, label, spans };
}

export function relation(id: string, label: string, source: string, target: string): Relation {
  return { id, label, source, target };
}

export function stored(version: number, body: Layer = {}, state = "draft"): LayerState {
  return { version, body, state: state as LayerState["state"], skip_reason: "" };
}

/** Node has no Web Storage. */
export function memoryStorage(items = new Map<string, string>()): Storage {
  return {
    get length() {
      return items.size;
    },
    key: (index) => [...items.keys()][index] ?? null,
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => void items.set(key, value),
    removeItem: (key) => void items.delete(key),
    clear: () => items.clear(),
  };
}

export const PROJECT: Pick<Project, "schema" | "ends"> = {
  schema: {
    entities: [
      { name: "Drug", key: "d", group: "treatment" },
      { name: "Strength", key: "s", requires: ["Strength-Drug"] },
      { name: "Dosage", key: "o", requires: ["Dosage-Drug"] },
      { name: "Disease", key: "i" },
      { name: "Surgery", key: "u", group: "treatment" },
    ],
    relations: [
      { name: "Strength-Drug" },
      { name: "Dosage-Drug" },
      { name: "treats", key: "t" },
      { name: "causes", key: "c" },
    ],
    attributes: [{ name: "stopped", entities: ["treatment"] }, { name: "negated" }],
  },
  ends: {
    "Strength-Drug": [{ source: ["Strength"], target: ["Drug"] }],
    "Dosage-Drug": [{ source: ["Dosage"], target: ["Drug"] }],
    treats: [{ source: ["Drug", "Surgery"], target: ["Disease"] }],
    causes: [{ source: ["Drug", "Disease"], target: ["Disease"] }],
  },
};

/** An editor whose edits stay in its outbox, with a keyboard. */
export function openEditor(text: string, layer: Layer = {}, suggestions: Layer = {}) {
  const unanswered = () => new Promise<never>(() => {});
  const server = { load: unanswered, send: unanswered };
  const outbox = new Outbox(server, new Shelf(memoryStorage(), 1), vi.fn(), vi.fn());
  const work = {
    document: { id: 1, name: "note", text, meta: {} },
    layer: stored(0, layer),
    previous: null,
    next: null,
    queue: {
      next: 1,
      done: 0,
      skipped: 0,
      total: 1,
      training: 0,
      rounds: [],
      returned: [],
      planned: false,
    },
    round: null,
    closed: null,
  };
  const leave = vi.fn();
  const history = new History(memoryStorage(), 1, 1);
  const page = { project: 1, outbox, history, leave, toggleGuideline: vi.fn() };
  const editor = new Editor(work, new Labels(PROJECT), page, { layer: suggestions });
  let timeStamp = 0;

  function strike(chords: Iterable<string>, pause: number) {
    for (const chord of chords) {
      timeStamp += pause;
      const held = (name: string) => chord.includes(`${name}+`);
      const key = chord.replace(/^((Ctrl|Alt|Shift)\+)+/, "");
      const modifiers = { ctrlKey: held("Ctrl"), altKey: held("Alt"), shiftKey: held("Shift") };
      press(editor, { key, ...modifiers, metaKey: false, repeat: false, timeStamp });
    }
  }

  /** The layer in words, in the order in which it was made. */
  function marked(): string[] {
    const { entities = [], relations = [] } = editor.view.layer;
    const words = (id: string) => editor.text.covered(editor.view.entity(id)!.spans);
    return [
      ...entities.map(({ id, label }) => `${label}: ${words(id)}`),
      ...relations.map(({ label, source, target }) => `${words(source)} ${label} ${words(target)}`),
    ];
  }

  return {
    editor,
    leave,
    marked,
    /** Keys a second apart, separated by spaces. */
    keys: (chords: string) => strike(chords.split(" ").map(spelledOut), 1000),
    /** Letters in quick succession. */
    type: (letters: string) => strike(letters, 100),
  };
}

function spelledOut(chord: string): string {
  return chord.replace(/Left|Right/, "Arrow$&").replace("Space", " ");
}
