import { queryClient } from "../../../api/queries";
import { Sender } from "./Sender";

const senders = new Map<number, Sender>();

function open(): Sender {
  const sender = new Sender();
  const isBusy = () => sender.snapshot().waiting.length > 0;
  addEventListener("beforeunload", (event) => isBusy() && event.preventDefault());
  sender.subscribe(() => {
    if (isBusy()) return;
    void queryClient.invalidateQueries({ predicate: ({ queryKey }) => queryKey[2] === "gold" });
  });
  return sender;
}

/** The user's sender, which outlives the page so that leaving it loses nothing. */
export function senderOf(user: number): Sender {
  const sender = senders.get(user) ?? open();
  senders.set(user, sender);
  return sender;
}
