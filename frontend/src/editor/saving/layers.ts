import type { LayerState } from "../../api/types";
import { replay } from "../edits/changes";
import { applyOperations } from "../edits/draft";
import type { Receipt } from "./delivery";
import type { Edit } from "./shelf";

const MAX_LAYERS = 50;

function withState(layer: LayerState, edit: Edit): LayerState {
  return { ...layer, state: edit.state ?? "draft", skip_reason: edit.skipReason ?? "" };
}

function withEdits(layer: LayerState, edits: readonly Edit[]): LayerState {
  const last = edits.at(-1);
  if (!last) return layer;
  const changes = edits.flatMap((edit) => edit.changes);
  return { ...withState(layer, last), body: replay(layer.body, changes).layer };
}

/** For recent documents: the layer that the server has, and the one that the user sees. */
export class Layers {
  private readonly known = new Map<number, { saved: LayerState; shown?: LayerState }>();

  constructor(private readonly waiting: (document: number) => Edit[]) {}

  saved(document: number): LayerState | undefined {
    return this.known.get(document)?.saved;
  }

  /** The saved layer with the waiting edits on it. It stays the same object until it changes. */
  shown(document: number): LayerState | undefined {
    const entry = this.known.get(document);
    return entry && (entry.shown ??= withEdits(entry.saved, this.waiting(document)));
  }

  /** Takes the layer unless a later version is known, so a preloaded copy can do no harm. */
  learn(document: number, layer: LayerState): void {
    if (layer.version > (this.saved(document)?.version ?? -1)) this.replace(document, layer);
  }

  replace(document: number, saved: LayerState): void {
    this.known.set(document, { saved });
  }

  /** Marks the document as in use, and forgets those that have been out of use longest. */
  touch(document: number): void {
    const entry = this.known.get(document);
    this.known.delete(document);
    if (entry) this.known.set(document, entry);
    for (const old of [...this.known.keys()].slice(0, -MAX_LAYERS)) this.known.delete(old);
  }

  /** Call with an edit that has joined the end of the queue. */
  queued(edit: Edit): void {
    const entry = this.known.get(edit.document);
    if (entry?.shown) entry.shown = withEdits(entry.shown, [edit]);
  }

  recompute(document: number): void {
    const entry = this.known.get(document);
    if (entry) entry.shown = undefined;
  }

  /** Call once the edit has left the queue. False if the server is ahead by more than this edit. */
  settled({ edit, version, operations, notice }: Receipt): boolean {
    const entry = this.known.get(edit.document);
    if (!entry) return true;
    const { saved } = entry;
    if (version === saved.version + 1 && operations) {
      const body = applyOperations(saved.body, operations);
      entry.saved = { ...withState(saved, edit), version, body };
      if (notice) entry.shown = undefined;
    } else if (version !== undefined && version > saved.version) {
      return false;
    } else {
      entry.shown = undefined;
    }
    return true;
  }
}
