import { useSyncExternalStore } from "react";
import { KeyCap, Keys } from "../../editor/page/Keys";
import { Button } from "../../ui/Button";
import { likeCases, undo } from "./desk/commands";
import type { Desk, Snapshot } from "./desk/Desk";
import styles from "./ReviewPage.module.css";

/** What the last key did, and whether the server has it. */
export function StatusLine({ desk, snapshot }: { desk: Desk; snapshot: Snapshot }) {
  const { sender } = desk.page;
  const { waiting, refusals } = useSyncExternalStore(sender.subscribe, sender.snapshot);
  const { message, last, mode } = snapshot;
  return (
    <footer className={styles.status}>
      <p role="status" title={message}>
        {message ||
          (mode === "editing" ? (
            <span className="muted">You are editing gold, so letters choose labels.</span>
          ) : (
            <span className="muted">
              <Keys of="→" /> moves on and <Keys of="←" /> goes back. <Keys of="?" /> lists the
              keys.
            </span>
          ))}
      </p>
      {last && (
        <>
          <Button size="small" variant="ghost" onClick={() => desk.run(undo)}>
            Undo it <KeyCap of="U" />
          </Button>
          <Button size="small" variant="ghost" onClick={() => desk.run(likeCases)}>
            Apply it to like cases <KeyCap of="L" />
          </Button>
        </>
      )}
      <small data-save-state={waiting.length ? "saving" : "saved"}>
        {waiting.length ? "Saving…" : refusals.length ? "Not all saved" : "Saved"}
      </small>
    </footer>
  );
}
