import type { ReactNode } from "react";
import styles from "./Figures.module.css";
import { count } from "./format";

/** A row of headline numbers. */
export function Figures({ children }: { children: ReactNode }) {
  return <dl className={styles.figures}>{children}</dl>;
}

export function Figure({
  label,
  value,
  note,
}: {
  label: string;
  value: number | string;
  note?: string;
}) {
  return (
    <div>
      <dt>{label}</dt>
      <dd className={styles.value}>{typeof value === "number" ? count(value) : value}</dd>
      {note && <dd>{note}</dd>}
    </div>
  );
}
