import type { LayerState } from "../../api/types";
import { newUuid } from "../edits/ids";
import type { Address, Obstacle, Receipt, Server } from "./delivery";
import { deliver, obstacleOf } from "./delivery";
import { Layers } from "./layers";
import type { Edit, Shelf } from "./shelf";

const FRAME_MS = 17;
const FIRST_RETRY_MS = 500;
/** Shorter than a claim, so that a tab which is waiting for the server stays the sender. */
const LAST_RETRY_MS = 4000;
const TURN_MS = 200;
/** How long another tab has to send its own edit before this one offers to. */
const GRACE_MS = 2000;

export type Message = { queued: Edit } | { settled: Receipt } | { obstacle: Obstacle | null };

export interface SaveStatus {
  /** Edits that the server does not have yet, in all documents and tabs. */
  waiting: number;
  obstacle: Obstacle | null;
  /** Some of them are only in memory, because the browser's storage is full. */
  fragile: boolean;
  notices: readonly string[];
}

/** One user's edits on their way to the server: in order, one request at a time, each once. */
export class Outbox {
  readonly layers = new Layers((document) => this.edits.filter((e) => e.document === document));
  status: SaveStatus = { waiting: 0, obstacle: null, fragile: false, notices: [] };

  private readonly tab = newUuid();
  private readonly listeners = new Set<() => void>();
  private readonly unshelved = new Set<string>();
  private readonly refused = new Set<number>();
  private edits: Edit[];
  private sending = false;
  private retryMs = FIRST_RETRY_MS;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly server: Server,
    private readonly shelf: Shelf,
    private readonly tellOtherTabs: (message: Message) => void,
    private readonly onSaved: (edit: Edit) => void,
  ) {
    this.edits = shelf.all().sort((a, b) => a.order - b.order);
    this.publish();
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  add(content: Omit<Edit, "id" | "order">): void {
    const order = Math.max(Date.now(), (this.edits.at(-1)?.order ?? 0) + 1);
    const edit = { ...content, id: newUuid(), order };
    if (!this.shelf.put(edit)) this.unshelved.add(edit.id);
    this.tellOtherTabs({ queued: edit });
    this.enqueue(edit);
    // After the frame, so that preparing the request does not delay painting the edit.
    this.flushIn(FRAME_MS);
  }

  learn(document: number, layer: LayerState): void {
    this.layers.learn(document, layer);
    this.layers.touch(document);
    this.publish();
  }

  /** Takes a message from another tab of the same user. */
  receive(message: Message): void {
    if ("obstacle" in message) return this.publish({ obstacle: message.obstacle });
    if ("settled" in message) return void this.settle(message.settled);
    if (!this.edits.some(({ id }) => id === message.queued.id)) this.enqueue(message.queued);
    this.flushIn(GRACE_MS);
  }

  dismissNotices(): void {
    this.publish({ notices: [] });
  }

  /** Gives up the edits of documents that the server will not let the user change. */
  discardRefused(): void {
    for (const edit of this.edits.filter(({ document }) => this.refused.has(document))) {
      this.tellOtherTabs({ settled: { edit } });
      void this.settle({ edit });
    }
  }

  /** Lets another tab take over at once. */
  leave(): void {
    clearTimeout(this.timer);
    this.shelf.release(this.tab);
  }

  /** Sends whatever is waiting, and keeps trying until nothing is. */
  async flush(): Promise<void> {
    if (this.sending) return;
    this.sending = true;
    this.refused.clear();
    let obstacle: Obstacle | null = null;
    for (let edit; (edit = this.edits.find(({ document }) => !this.refused.has(document)));) {
      if (!this.shelf.claim(this.tab)) {
        this.sending = false;
        return this.flushIn(TURN_MS);
      }
      try {
        await this.send(edit);
      } catch (error) {
        obstacle = obstacleOf(error);
        if (obstacle.kind !== "refused") break;
        this.refused.add(edit.document);
      }
    }
    this.sending = false;
    this.rest(obstacle);
  }

  private async send(edit: Edit): Promise<void> {
    const base = this.layers.saved(edit.document);
    if (!base) return this.reload(edit);
    const answer = await deliver(this.server, edit, base);
    if ("edit" in answer) {
      this.tellOtherTabs({ settled: answer });
      return this.settle(answer);
    }
    this.layers.replace(edit.document, answer);
    this.publish();
  }

  private rest(obstacle: Obstacle | null): void {
    if (obstacle ?? this.status.obstacle) {
      this.tellOtherTabs({ obstacle });
      this.publish({ obstacle });
    }
    if (obstacle) this.flushIn(this.retryMs);
    else this.leave();
    this.retryMs = obstacle ? Math.min(2 * this.retryMs, LAST_RETRY_MS) : FIRST_RETRY_MS;
  }

  private flushIn(milliseconds: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.flush(), milliseconds);
  }

  private enqueue(edit: Edit): void {
    this.edits = [...this.edits, edit].sort((a, b) => a.order - b.order);
    if (this.edits.at(-1) === edit) this.layers.queued(edit);
    else this.layers.recompute(edit.document);
    this.publish();
  }

  private async settle(receipt: Receipt): Promise<void> {
    const { edit, notice } = receipt;
    const expected = this.edits.find(({ document }) => document === edit.document)?.id === edit.id;
    this.edits = this.edits.filter(({ id }) => id !== edit.id);
    this.shelf.remove(edit.id);
    this.unshelved.delete(edit.id);
    this.onSaved(edit);
    const upToDate = this.layers.settled(receipt);
    if (upToDate && !expected) this.layers.recompute(edit.document);
    this.publish(notice ? { notices: [...new Set([...this.status.notices, notice])] } : {});
    // If this fails, the next edit meets a conflict, and that brings the layer too.
    if (!upToDate) await this.reload(edit).catch(() => undefined);
  }

  private async reload(address: Address): Promise<void> {
    this.layers.learn(address.document, await this.server.load(address));
    this.publish();
  }

  private publish(news: Partial<SaveStatus> = {}): void {
    const waiting = this.edits.length;
    this.status = { ...this.status, ...news, waiting, fragile: this.unshelved.size > 0 };
    if (!waiting) this.status.obstacle = null;
    for (const listener of this.listeners) listener();
  }
}
