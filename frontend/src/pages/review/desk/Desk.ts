import { QueryObserver } from "@tanstack/react-query";
import { api, unwrap } from "../../../api/client";
import { queryClient } from "../../../api/queries";
import type { Difference, Neighbours, Review, User } from "../../../api/types";
import type { Span } from "../../../text/offsets";
import type { Filter } from "../../gold/filter";
import { REVIEW, reviewQuery } from "../saving/reviews";
import type { Sender, Write } from "../saving/Sender";
import type { Seat } from "../saving/writes";
import { Agenda, type Cursor, END } from "./agenda";
import { Deeds } from "./Deeds";

/** How soon another adjudicator's work shows. */
const POLL_MS = 15_000;
const RETRY_MS = 3000;

/** A decision, to be applied to the cases that are like it. */
export interface Like {
  difference: string;
  option?: string;
}

interface Controls {
  cursor: Cursor;
  /** Keys decide only in the first of these. */
  mode: "deciding" | "editing" | "shortcuts" | Like;
  /** Goes with the next decision about the difference at the cursor. */
  reason: string;
  /** The next decision, or the next spell of editing, may undo other people's decisions. */
  overruling: boolean;
  /** What the last action did or could not do. */
  message: string;
  /** The decision that brought the cursor here. */
  last: Like | null;
  /** The place among the notes and flags of the one that brought the cursor here, or -1. */
  remark: number;
}

const AT_REST = { reason: "", overruling: false, message: "", last: null, remark: -1 };

export interface Snapshot extends Controls {
  document: number;
  /** With the writes that are still on their way. */
  review: Review | undefined;
  error: Error | null;
  /** In the order of the agenda. */
  differences: Difference[];
  current: Difference | undefined;
  neighbours: Neighbours | undefined;
  /** Writes to this document have not been answered yet. */
  saving: boolean;
}

/** What a command returns if it cannot be judged before the server has answered. */
export const LATER = Symbol("later");
export type Command = (desk: Desk, review: Review) => void | typeof LATER;

export interface Surroundings {
  user: User;
  project: number;
  sender: Sender;
  /** Puts the document into the address. */
  navigate(document: number, filter: Filter): void;
}

/**
 * An adjudicator's way through the queue. Commands change it at once and never wait for React, so
 * each key meets the difference that the key before it led to.
 */
export class Desk {
  readonly deeds = new Deeds(this);
  /** The documents that were left by moving on, the latest last. */
  readonly trail: number[] = [];
  filter: Filter = {};

  private readonly listeners = new Set<() => void>();
  private controls: Controls = { ...AT_REST, cursor: END, mode: "deciding" };
  private state!: Snapshot;
  private document = 0;
  private agenda = new Agenda({});
  private arrival: { at?: Span; cursor?: Cursor } | null = null;
  private neighbours?: Neighbours | Error;
  private observer?: { getCurrentResult(): { data?: Review; error: Error | null } };
  private shown?: { saved?: Review; writes: readonly Write[]; review?: Review };
  private stops: (() => void)[] = [];
  private held: Command[] = [];
  private running = false;

  constructor(readonly page: Surroundings) {
    this.refresh();
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  readonly snapshot = (): Snapshot => this.state;

  get seat(): Seat {
    const { user, project } = this.page;
    return { user, project, document: this.document, name: this.state.review!.document.name };
  }

  /** Follows the address. */
  open(document: number, filter: Filter, at?: Span): void {
    this.filter = filter;
    if (document === this.document) return;
    this.forgetKeys();
    this.arrive(document, { at });
  }

  go(document: number, message = "", cursor?: Cursor): void {
    this.arrive(document, { cursor }, message);
    this.page.navigate(document, this.filter);
  }

  close(): void {
    for (const stop of this.stops.splice(0)) stop();
    this.document = 0;
  }

  set(controls: Partial<Controls>): void {
    if (controls.mode && controls.mode !== "deciding") this.forgetKeys();
    this.controls = { ...this.controls, ...controls };
    this.refresh();
  }

  say(message: string): void {
    this.set({ message, last: null });
  }

  moveTo(cursor: Cursor, controls: Partial<Controls> = {}): void {
    this.set({ ...AT_REST, cursor, ...controls });
  }

  /** Runs the command now, or as soon as those before it have run. */
  run(command: Command): void {
    this.held.push(command);
    this.release();
  }

  /** What was typed after a key that opens something else was meant for that, not for deciding. */
  forgetKeys(): void {
    this.held = [];
  }

  private release(): void {
    if (this.running) return;
    this.running = true;
    try {
      for (let command; this.state.review && (command = this.held.shift());) {
        if (command(this, this.state.review) !== LATER) continue;
        this.held.unshift(command);
        break;
      }
      const failure = this.neighbours instanceof Error ? this.neighbours : this.state.error;
      const cause = this.page.sender.snapshot().obstacle ?? failure?.message;
      if (cause && this.held.splice(0).length) this.say(`That key was not applied. ${cause}`);
    } finally {
      this.running = false;
    }
  }

  private arrive(document: number, arrival: Desk["arrival"], message = ""): void {
    const { project, sender } = this.page;
    this.close();
    this.document = document;
    this.controls = { ...AT_REST, cursor: END, mode: "deciding", message };
    this.arrival = arrival;
    this.agenda = new Agenda(this.filter);
    this.neighbours = undefined;
    const options = { ...reviewQuery(project, document), refetchInterval: POLL_MS };
    const observer = new QueryObserver(queryClient, options);
    this.observer = observer;
    this.stops = [observer.subscribe(() => this.refresh()), sender.subscribe(() => this.refresh())];
    void this.lookAround();
    this.refresh();
  }

  /** In turn, since decisions move a document down the queue and finishing takes it out. */
  private async lookAround(): Promise<void> {
    const { document, stops, filter } = this;
    const { project, sender } = this.page;
    const params = { path: { project, document }, query: filter };
    const ask = () => unwrap(api.GET(`${REVIEW}/neighbours`, { params }));
    const found = await sender.inTurn(ask).catch((error: Error) => error);
    if (stops !== this.stops || !stops.length) return;
    this.neighbours = found;
    if (found instanceof Error) {
      const timer = setTimeout(() => void this.lookAround(), RETRY_MS);
      stops.push(() => clearTimeout(timer));
    } else if (found.next !== null) {
      // Observed, and not just prefetched, so that it stays in the cache however long this takes.
      const next = new QueryObserver(queryClient, reviewQuery(project, found.next));
      stops.push(next.subscribe(() => undefined));
    }
    this.refresh();
  }

  /** The same object until the server's copy or the waiting writes change. */
  private foreseen(saved: Review | undefined): Review | undefined {
    const writes = this.page.sender.snapshot().waiting;
    if (!this.shown || this.shown.saved !== saved || this.shown.writes !== writes) {
      const review = saved && this.ownWrites().reduce((so, w) => w.foresee?.(so) ?? so, saved);
      this.shown = { saved, writes, review };
    }
    return this.shown.review;
  }

  private ownWrites(): Write[] {
    const { waiting } = this.page.sender.snapshot();
    return waiting.filter(({ address }) => address.document === this.document);
  }

  private refresh(): void {
    const { data, error = null } = this.observer?.getCurrentResult() ?? {};
    const review = this.foreseen(data);
    const differences = this.agenda.ordered(review?.differences ?? []);
    const find = (id: string) => differences.find((difference) => difference.id === id);
    if (review) {
      let { cursor, mode } = this.controls;
      if (this.arrival) cursor = this.arrival.cursor ?? this.agenda.start(review, this.arrival.at);
      if (cursor.kind === "difference" && !find(cursor.id)) cursor = this.agenda.start(review);
      if (typeof mode === "object" && !find(mode.difference)) mode = "deciding";
      this.controls = { ...this.controls, cursor, mode };
      this.arrival = null;
    }
    const { document, controls } = this;
    const neighbours = this.neighbours instanceof Error ? undefined : this.neighbours;
    const current = controls.cursor.kind === "difference" ? find(controls.cursor.id) : undefined;
    const saving = this.ownWrites().length > 0;
    this.state = { ...controls, document, review, error, differences, current, neighbours, saving };
    for (const listener of this.listeners) listener();
    this.release();
  }
}
