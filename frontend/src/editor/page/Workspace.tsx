import { useEffect, useMemo, useRef, useState } from "react";
import { refreshProject } from "../../api/queries";
import type { Project, Work } from "../../api/types";
import { Badge } from "../../ui/Badge";
import { Editor, type Surroundings } from "../Editor";
import { Labels } from "../labels/labels";
import { SidePanel } from "../side/SidePanel";
import { useOpened, useSnapshotAfterFrame } from "./afterFrame";
import { Briefing } from "./Briefing";
import { Dialogs } from "./Dialogs";
import { Frame } from "./Frame";
import { Hint } from "./Hint";
import { Palette } from "./Palette";
import { preloadedSuggestions, Suggester } from "./Suggester";
import { Text } from "./Text";
import { Actions, QueueProgress, Tools } from "./Toolbar";
import { useKeyboard } from "./useKeyboard";
import styles from "./Workspace.module.css";

interface Props {
  project: Project;
  work: Work;
  page: Surroundings;
  guideline: boolean;
}

/** One open document. Key it by the document. */
export function Workspace({ project, work, page, guideline }: Props) {
  const labels = useMemo(() => new Labels(project), [project]);
  const [editor] = useState(
    () => new Editor(work, labels, page, preloadedSuggestions(project.id, work.document.id)),
  );
  useEffect(() => editor.refresh(work, labels), [editor, work, labels]);

  const text = useRef<HTMLElement>(null);
  const snapshot = useSnapshotAfterFrame(editor, text);
  const opened = useOpened();
  const { view, selection, state } = snapshot;
  // The schema has changed since this page loaded it.
  const isBehind = labels.lackAnyOf(view.layer);
  useEffect(() => void (isBehind && refreshProject(project.id)), [isBehind, project.id]);
  const readOnly = state === "submitted";
  const keepFocus = useKeyboard(editor, text);

  return (
    <Frame
      project={project}
      outbox={page.outbox}
      title={work.document.name}
      onMouseDown={keepFocus}
      facts={
        opened && (
          <>
            {work.round !== null && (
              <Badge tone="info" title={work.round}>
                Training
              </Badge>
            )}
            {readOnly && <Badge tone="success">Submitted</Badge>}
            {state === "skipped" && <Badge tone="warning">Skipped</Badge>}
            <QueueProgress project={project.id} known={work.queue} round={work.round} />
          </>
        )
      }
      tools={
        opened && (
          <Tools
            editor={editor}
            canUndo={snapshot.canUndo && !readOnly}
            canRedo={snapshot.canRedo && !readOnly}
          />
        )
      }
      actions={
        opened && (
          <Actions
            editor={editor}
            readOnly={readOnly}
            isFirst={work.previous === null}
            isFrozen={work.closed !== null}
          />
        )
      }
    >
      <div className={styles.workspace}>
        <div className={styles.desk}>
          <div>
            <Briefing project={project.id} work={work} />
            <Palette
              editor={editor}
              choices={labels.entities}
              current={selection.kind === "item" ? view.entity(selection.id)?.label : undefined}
              disabled={readOnly}
            />
          </div>
          <Hint snapshot={snapshot} text={editor.text} />
          <Text ref={text} editor={editor} />
        </div>
        {opened && (
          <SidePanel editor={editor} snapshot={snapshot} project={project} guideline={guideline} />
        )}
      </div>
      {opened && <Suggester editor={editor} outbox={page.outbox} next={work.next} />}
      <Dialogs editor={editor} snapshot={snapshot} />
    </Frame>
  );
}
