import type { Project } from "../../api/types";
import { Button } from "../../ui/Button";
import { count, counted } from "../../ui/format";
import { SparkIcon } from "../../ui/icons";
import { acceptAll } from "../actions/items";
import type { Editor, Snapshot } from "../Editor";
import { Guideline, usePreloadedGuideline } from "../guideline/Guideline";
import { Inspector } from "./Inspector";
import { ItemList } from "./ItemList";
import styles from "./Side.module.css";

interface Props {
  editor: Editor;
  snapshot: Snapshot;
  project: Project;
  guideline: boolean;
}

export function SidePanel({ editor, snapshot, project, guideline }: Props) {
  usePreloadedGuideline();
  const { view, selection, state } = snapshot;
  const readOnly = state === "submitted";
  const selected = "id" in selection && selection.id ? view.item(selection.id) : undefined;
  const tab = (shown: boolean) => ({
    type: "button" as const,
    "aria-pressed": shown,
    onClick: () => shown || editor.page.toggleGuideline(),
  });
  return (
    <aside className={styles.panel} aria-label="Annotations and guideline">
      <div className={styles.tabs}>
        <button {...tab(!guideline)}>
          Annotations <span>{count(view.items.length - view.suggested.size)}</span>
        </button>
        <button {...tab(guideline)} title="Guideline and labels (F1)">
          Guideline
        </button>
      </div>
      {view.suggested.size > 0 && (
        <div className={styles.suggestions}>
          <SparkIcon />
          <span>{counted(view.suggested.size, "suggestion")}</span>
          <Button size="small" title="Accept all (Shift+Enter)" onClick={() => acceptAll(editor)}>
            Accept all
          </Button>
        </div>
      )}
      {guideline ? (
        <Guideline source={project.guideline} labels={view.labels} />
      ) : (
        <ItemList editor={editor} view={view} selected={selected?.id} />
      )}
      {selected && <Inspector editor={editor} view={view} item={selected} readOnly={readOnly} />}
    </aside>
  );
}
