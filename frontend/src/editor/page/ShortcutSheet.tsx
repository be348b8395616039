import type { ReactNode } from "react";
import { Dialog } from "../../ui/Dialog";
import styles from "./Dialogs.module.css";
import { Keys, named } from "./Keys";

type Gestures = readonly (readonly [gesture: string, does: string])[];

export const GESTURES: Gestures = [
  ["Drag, or double-click", "Select whole words"],
  ["Alt + drag", "Select exact characters"],
  ["Ctrl + drag", "Add a fragment"],
  ["Drag a label", "Make a relation"],
  ["Shift + click", "Link the selected entity to this one"],
  ["Drag a handle", "Move a boundary or an end"],
];

interface Props {
  groups: Record<string, { keys: string[]; does: string }[]>;
  gestures: Gestures;
  close: () => void;
  /** The sentence above the keys. */
  children: ReactNode;
}

export function ShortcutSheet({ groups, gestures, close, children }: Props) {
  return (
    <Dialog title="Shortcuts" wide onClose={close}>
      <p className="muted" tabIndex={-1} data-autofocus style={{ outline: 0 }}>
        {children}
      </p>
      <div className={styles.sheet}>
        {Object.entries(groups).map(([title, shortcuts]) => (
          <section key={title}>
            <h3>{title}</h3>
            <dl>
              {shortcuts.map(({ keys, does }) => (
                <div key={does}>
                  <dt>{does}</dt>
                  <dd>
                    {keys.map((chord) => (
                      <Keys key={chord} of={chord} />
                    ))}
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
        <section>
          <h3>With the mouse</h3>
          <dl>
            {gestures.map(([gesture, does]) => (
              <div key={does}>
                <dt>{does}</dt>
                <dd>{named(gesture)}</dd>
              </div>
            ))}
          </dl>
        </section>
      </div>
    </Dialog>
  );
}
