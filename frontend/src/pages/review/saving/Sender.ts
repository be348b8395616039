import { ApiError } from "../../../api/client";
import type { Review } from "../../../api/types";

const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 4000;
/** No answer, a sign-in that has expired, or a server that is busy or starting. */
const PASSING = [0, 401, 408, 429, 502, 503, 504];

export interface Address {
  project: number;
  document: number;
  /** The document's name. */
  name: string;
}

/** A request about one document. Sending it twice must do no harm. */
export interface Write {
  address: Address;
  /** What it does, in words that follow "Not saved:". */
  what: string;
  send(): Promise<void>;
  /** The review as it is expected to be afterwards, to show until the answer comes. */
  foresee?(review: Review): Review;
  refused?(): void;
}

export interface Refusal extends Pick<Write, "address" | "what"> {
  message: string;
}

export interface Sending {
  waiting: readonly Write[];
  /** Why the first of them has not arrived, if it is being tried again. */
  obstacle: string | null;
  refusals: readonly Refusal[];
}

/** One adjudicator's requests on their way to the server: in order, and one at a time. */
export class Sender {
  private state: Sending = { waiting: [], obstacle: null, refusals: [] };
  private readonly listeners = new Set<() => void>();
  private last = Promise.resolve();

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  readonly snapshot = (): Sending => this.state;

  add(write: Write): void {
    this.last = this.last.then(() => this.deliver(write));
    this.publish({ waiting: [...this.state.waiting, write] });
  }

  /** Asks the server once every earlier write has arrived, and before any later one leaves. */
  inTurn<Answer>(ask: () => Promise<Answer>): Promise<Answer> {
    const answer = this.last.then(ask);
    const ignored = () => undefined;
    this.last = answer.then(ignored, ignored);
    return answer;
  }

  /** It stays in view, however many keys follow, until it is dismissed. */
  report(refusal: Refusal): void {
    this.publish({ refusals: [...this.state.refusals, refusal] });
  }

  dismiss(refusals = this.state.refusals): void {
    this.publish({ refusals: this.state.refusals.filter((other) => !refusals.includes(other)) });
  }

  private async deliver(write: Write): Promise<void> {
    for (let pause = FIRST_RETRY_MS; ; pause = Math.min(2 * pause, LAST_RETRY_MS)) {
      try {
        await write.send();
        break;
      } catch (error) {
        const { message } = error as Error;
        if (!(error instanceof ApiError && PASSING.includes(error.status))) {
          write.refused?.();
          this.report({ address: write.address, what: write.what, message });
          break;
        }
        this.publish({ obstacle: message });
        await new Promise((resolve) => setTimeout(resolve, pause));
      }
    }
    this.publish({ waiting: this.state.waiting.slice(1), obstacle: null });
  }

  private publish(news: Partial<Sending>): void {
    this.state = { ...this.state, ...news };
    for (const listener of this.listeners) listener();
  }
}
