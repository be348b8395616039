import type { Change } from "./changes";

const MAX_STEPS = 200;
const MAX_DOCUMENTS = 20;

interface Stacks {
  undo: Change[][];
  redo: Change[][];
}

/**
 * Undo and redo for one document. Given `sessionStorage`, it survives a reload and belongs to one
 * tab, so a tab undoes only its own edits.
 */
export class History {
  private readonly key: string;
  private readonly recentKey: string;
  private readonly stacks: Stacks;

  constructor(
    private readonly storage: Storage,
    user: number,
    document: number,
  ) {
    this.key = `twinmark:${user}:history:${document}`;
    this.recentKey = `twinmark:${user}:histories`;
    this.stacks = this.read<Stacks>(this.key) ?? { undo: [], redo: [] };
  }

  get canUndo(): boolean {
    return this.stacks.undo.length > 0;
  }

  get canRedo(): boolean {
    return this.stacks.redo.length > 0;
  }

  /** With `joined`, the changes become part of the last step. */
  record(changes: Change[], joined = false): void {
    const earlier = (joined && this.stacks.undo.pop()) || [];
    this.stacks.undo = [...this.stacks.undo, [...earlier, ...changes]].slice(-MAX_STEPS);
    this.stacks.redo = [];
    this.write();
  }

  forget(): void {
    this.stacks.undo.pop();
    this.write();
  }

  /** The last step, for the caller to invert; empty if there is none. */
  undo(): Change[] {
    return this.move(this.stacks.undo, this.stacks.redo);
  }

  redo(): Change[] {
    return this.move(this.stacks.redo, this.stacks.undo);
  }

  private move(from: Change[][], to: Change[][]): Change[] {
    const step = from.pop();
    if (!step) return [];
    to.push(step);
    this.write();
    return step;
  }

  private read<Value>(key: string): Value | null {
    return JSON.parse(this.storage.getItem(key) ?? "null") as Value | null;
  }

  private write(): void {
    const others = (this.read<string[]>(this.recentKey) ?? []).filter((key) => key !== this.key);
    for (const key of others.splice(MAX_DOCUMENTS - 1)) this.storage.removeItem(key);
    try {
      this.storage.setItem(this.recentKey, JSON.stringify([this.key, ...others]));
      this.storage.setItem(this.key, JSON.stringify(this.stacks));
    } catch {
      // Storage is full. Undo goes on from memory; an older copy would undo the wrong step.
      this.storage.removeItem(this.key);
    }
  }
}
