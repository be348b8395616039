import { useState } from "react";
import { Button } from "../../ui/Button";
import { Dialog, DialogActions } from "../../ui/Dialog";
import { Field, Input } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { count, counted } from "../../ui/format";
import { Row } from "../../ui/Page";
import { skip, submit } from "../actions/document";
import { goToItem } from "../actions/items";
import { SHORTCUTS } from "../actions/keys";
import type { Editor, Snapshot } from "../Editor";
import { ItemName } from "../side/ItemName";
import type { View } from "../work/view";
import styles from "./Dialogs.module.css";
import { KeyCap } from "./Keys";
import { GESTURES, ShortcutSheet } from "./ShortcutSheet";

export function Dialogs({ editor, snapshot }: { editor: Editor; snapshot: Snapshot }) {
  const close = () => editor.set({ dialog: null });
  if (snapshot.dialog === "checks") return <Checks {...{ editor, close }} view={snapshot.view} />;
  if (snapshot.dialog === "skip") return <Skip {...{ editor, close }} />;
  return snapshot.dialog && <Shortcuts close={close} />;
}

interface Props {
  editor: Editor;
  close: () => void;
}

const MAX_LISTED = 50;

function Checks({ editor, view, close }: Props & { view: View }) {
  const faulty = view.items.filter(({ id }) => view.problems.has(id));
  const suggestion = view.items.find(({ id }) => view.suggested.has(id));
  const show = (id: string) => {
    close();
    goToItem(editor, id);
  };
  return (
    <Dialog title="Before you submit" onClose={close}>
      <ul className={styles.problems}>
        {faulty.slice(0, MAX_LISTED).map((item) => (
          <li key={item.id}>
            <button type="button" onClick={() => show(item.id)}>
              <ItemName item={item} view={view} text={editor.text} />
              <small>{view.problems.get(item.id)}</small>
            </button>
          </li>
        ))}
        {faulty.length > MAX_LISTED && <li>… and {count(faulty.length - MAX_LISTED)} more.</li>}
        {suggestion && (
          <li>
            <button type="button" onClick={() => show(suggestion.id)}>
              {counted(view.suggested.size, "suggestion")} not reviewed
              <small>A suggestion is not part of your work unless you accept it.</small>
            </button>
          </li>
        )}
      </ul>
      <DialogActions>
        <Button onClick={close}>Keep editing</Button>
        <Button variant="primary" onClick={() => submit(editor)}>
          Submit anyway <KeyCap of="Ctrl+Enter" />
        </Button>
      </DialogActions>
    </Dialog>
  );
}

const USUAL_REASONS = ["Not relevant", "Another language", "Cannot be understood"];

function Skip({ editor, close }: Props) {
  const [reason, setReason] = useState("");
  return (
    <Dialog title="Skip this document" onClose={close}>
      <Form onSubmit={() => skip(editor, reason.trim())}>
        <Field label="Reason" hint="What you have marked is kept, and you can come back to it.">
          <Input
            data-autofocus
            required
            pattern=".*\S.*"
            maxLength={200}
            value={reason}
            onChange={(event) => setReason(event.target.value)}
          />
        </Field>
        <Row>
          {USUAL_REASONS.map((usual) => (
            <Button key={usual} size="small" onClick={() => setReason(usual)}>
              {usual}
            </Button>
          ))}
        </Row>
        <DialogActions>
          <Button onClick={close}>Cancel</Button>
          <Button type="submit" variant="primary">
            Skip document
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}

function Shortcuts({ close }: { close: () => void }) {
  return (
    <ShortcutSheet groups={SHORTCUTS} gestures={GESTURES} close={close}>
      Letters and digits choose labels: press a label’s key, or type the start of its name.
    </ShortcutSheet>
  );
}
