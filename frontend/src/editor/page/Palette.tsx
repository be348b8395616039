import { memo } from "react";
import { LabelName } from "../../ui/LabelName";
import { choose } from "../actions/labelling";
import type { Editor } from "../Editor";
import { type Choice, grouped } from "../labels/choices";
import { KeyCap } from "./Keys";
import styles from "./Workspace.module.css";

interface Props {
  editor: Editor;
  choices: Choice[];
  /** The selected entity's label. */
  current: string | undefined;
  disabled: boolean;
}

/** The entity labels and their keys. Each has a key or can be searched, so Tab passes them by. */
export const Palette = memo(function Palette({ editor, choices, current, disabled }: Props) {
  return (
    <div className={styles.palette} role="group" aria-label="Entity labels">
      {grouped(choices).map((run) => (
        <div key={run[0]!.name} className={run[0]!.group ? styles.group : styles.loose}>
          {run.map((choice) => (
            <button
              key={choice.name}
              type="button"
              tabIndex={choice === choices[0] ? 0 : -1}
              title={choice.description}
              disabled={disabled}
              aria-pressed={choice.name === current}
              aria-keyshortcuts={choice.key}
              onClick={() => choose(editor, choice)}
            >
              <LabelName name={choice.name} colour={choice.colour} />
              {choice.key && <KeyCap of={choice.key} />}
            </button>
          ))}
        </div>
      ))}
    </div>
  );
});
