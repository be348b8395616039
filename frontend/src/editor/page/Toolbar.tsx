/** The controls in the editor's header. */

import { useQuery } from "@tanstack/react-query";
import { memo } from "react";
import { queueQuery } from "../../api/queries";
import type { Queue } from "../../api/types";
import { Progress } from "../../ui/Bar";
import { Button, IconButton } from "../../ui/Button";
import { count } from "../../ui/format";
import { ArrowLeftIcon, ArrowRightIcon, KeyboardIcon, RedoIcon, UndoIcon } from "../../ui/icons";
import { redo, reopen, submit, undo } from "../actions/document";
import type { Editor } from "../Editor";
import styles from "./Frame.module.css";
import { KeyCap, named } from "./Keys";

interface ProgressProps {
  project: number;
  known: Queue;
  /** The training round of the open document, which is then all that is counted. */
  round: string | null;
}

export const QueueProgress = memo(function QueueProgress(props: ProgressProps) {
  const { data } = useQuery({ ...queueQuery(props.project), staleTime: 5000 });
  const queue = data ?? props.known;
  const round = queue.rounds.find(({ name }) => name === props.round);
  const { done, skipped, total } = round ?? queue;
  return (
    <div className={styles.progress}>
      <Progress label="Documents finished" done={done + skipped} total={total} />
      {count(done)} of {count(total)} submitted{skipped > 0 && `, ${count(skipped)} skipped`}
    </div>
  );
});

interface ToolsProps {
  editor: Editor;
  canUndo: boolean;
  canRedo: boolean;
}

export const Tools = memo(function Tools({ editor, canUndo, canRedo }: ToolsProps) {
  return (
    <>
      <IconButton
        label="Undo"
        title={`Undo (${named("Ctrl+Z")})`}
        icon={<UndoIcon />}
        disabled={!canUndo}
        onClick={() => undo(editor)}
      />
      <IconButton
        label="Redo"
        title={`Redo (${named("Ctrl+Shift+Z")})`}
        icon={<RedoIcon />}
        disabled={!canRedo}
        onClick={() => redo(editor)}
      />
      <IconButton
        label="Shortcuts"
        title="Shortcuts (?)"
        icon={<KeyboardIcon />}
        onClick={() => editor.set({ dialog: "shortcuts" })}
      />
    </>
  );
});

interface ActionsProps {
  editor: Editor;
  readOnly: boolean;
  isFirst: boolean;
  isFrozen: boolean;
}

export const Actions = memo(function Actions(props: ActionsProps) {
  const { editor, readOnly, isFirst, isFrozen } = props;
  return (
    <>
      <div className={styles.tools}>
        <IconButton
          label="Previous document"
          title="Previous document (<)"
          icon={<ArrowLeftIcon />}
          disabled={isFirst}
          onClick={() => editor.page.leave("previous")}
        />
        <IconButton
          label="Next unfinished document"
          title="Next unfinished document (>)"
          icon={<ArrowRightIcon />}
          onClick={() => editor.page.leave("next")}
        />
      </div>
      {readOnly ? (
        <Button disabled={isFrozen} onClick={() => reopen(editor)}>
          Reopen <KeyCap of="Ctrl+E" />
        </Button>
      ) : (
        <Button onClick={() => editor.set({ dialog: "skip", menu: null })}>Skip</Button>
      )}
      {/* The second click of a double click would submit the next document unseen. */}
      <Button variant="primary" onClick={(event) => event.detail > 1 || submit(editor)}>
        {readOnly ? "Continue" : "Submit"} <KeyCap of="Ctrl+Enter" />
      </Button>
    </>
  );
});
