import { useSyncExternalStore } from "react";
import { Link } from "wouter";
import { IconButton } from "../../../ui/Button";
import { counted } from "../../../ui/format";
import { CloseIcon } from "../../../ui/icons";
import { Notice } from "../../../ui/Notice";
import { type Filter, reviewPath } from "../../gold/filter";
import type { Sender } from "./Sender";

/** What the server has refused, until it is dismissed, and what cannot reach it. */
export function Unsaved({ sender, filter }: { sender: Sender; filter: Filter }) {
  const { waiting, obstacle, refusals } = useSyncExternalStore(sender.subscribe, sender.snapshot);
  return (
    <>
      {obstacle && (
        <Notice tone="warning">
          <strong>{counted(waiting.length, "change")} not saved yet.</strong> {obstacle} Keep this
          tab open: it tries again by itself.
        </Notice>
      )}
      {refusals.map((refusal, index) => {
        const { what, address } = refusal;
        const dismiss = () => sender.dismiss([refusal]);
        return (
          <Notice
            key={index}
            tone="danger"
            action={
              <IconButton size="small" label="Dismiss" icon={<CloseIcon />} onClick={dismiss} />
            }
          >
            <strong>{refusal.message}</strong> Not saved: {what}, in{" "}
            <Link href={reviewPath({ id: address.project }, address.document, filter)}>
              {address.name}
            </Link>
            .
          </Notice>
        );
      })}
    </>
  );
}
