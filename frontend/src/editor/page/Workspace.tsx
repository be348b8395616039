import { useEffect, useMemo, useRef, useState, useSyncExternalStore } from "react";
import type { Project, Work } from "../../api/types";
import { CanvasView } from "../../canvas/CanvasView";
import { Badge } from "../../ui/Badge";
import { pointerEvents } from "../actions/pointer";
import { Editor, type Surroundings } from "../Editor";
import { Labels } from "../labels/labels";
import { SidePanel } from "../side/SidePanel";
import { Dialogs } from "./Dialogs";
import { Frame } from "./Frame";
import { Hint } from "./Hint";
import { LabelMenu } from "./LabelMenu";
import { Palette } from "./Palette";
import { sceneItems, sceneMarks } from "./scene";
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
  const [editor] = useState(() => new Editor(work, labels, page));
  useEffect(() => editor.refresh(work, labels), [editor, work, labels]);

  const snapshot = useSyncExternalStore(editor.subscribe, editor.snapshot);
  const { view, selection, state, menu } = snapshot;
  const readOnly = state === "submitted";
  const items = useMemo(() => sceneItems(view), [view]);
  const events = useMemo(() => pointerEvents(editor), [editor]);
  const text = useRef<HTMLElement>(null);
  const keepFocus = useKeyboard(editor, text);

  return (
    <Frame
      project={project}
      outbox={page.outbox}
      title={work.document.name}
      onMouseDown={keepFocus}
      facts={
        <>
          {readOnly && <Badge tone="success">Submitted</Badge>}
          {state === "skipped" && <Badge tone="warning">Skipped</Badge>}
          <QueueProgress project={project.id} known={work.queue} />
        </>
      }
      tools={
        <Tools
          editor={editor}
          canUndo={snapshot.canUndo && !readOnly}
          canRedo={snapshot.canRedo && !readOnly}
        />
      }
      actions={<Actions editor={editor} readOnly={readOnly} isFirst={work.previous === null} />}
    >
      <div className={styles.workspace}>
        <div className={styles.desk}>
          <Palette
            editor={editor}
            choices={labels.entities}
            current={selection.kind === "item" ? view.entity(selection.id)?.label : undefined}
            disabled={readOnly}
          />
          <Hint snapshot={snapshot} text={editor.text} />
          <section
            ref={text}
            className={styles.text}
            aria-label="Document"
            tabIndex={0}
            data-document={work.document.id}
          >
            <CanvasView
              ref={(canvas) => editor.attach(canvas)}
              text={editor.text}
              scene={{ ...items, ...sceneMarks(snapshot) }}
              {...events}
            />
            {menu && <LabelMenu editor={editor} snapshot={snapshot} menu={menu} />}
          </section>
        </div>
        <SidePanel editor={editor} snapshot={snapshot} project={project} guideline={guideline} />
      </div>
      <Dialogs editor={editor} snapshot={snapshot} />
    </Frame>
  );
}
