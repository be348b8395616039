import { createContext, type ReactNode, use } from "react";
import styles from "./Opens.module.css";
import type { CaseQuery } from "./queries";

/** Shows some cases of the page's scope. Where there is none, numbers are plain text. */
export const OpenCases = createContext<((cases: CaseQuery) => void) | null>(null);

/** A number that opens the cases behind it, unless it has nothing behind it. */
export function Opens({ cases, children }: { cases: CaseQuery; children: ReactNode }) {
  const open = use(OpenCases);
  if (!open || children === "0" || children === "–") return children;
  return (
    <button
      type="button"
      className={styles.opens}
      title="Show the cases"
      onClick={() => open(cases)}
    >
      {children}
    </button>
  );
}
