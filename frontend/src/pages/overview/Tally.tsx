import type { ReactNode } from "react";
import { Bar } from "../../ui/Bar";
import { count } from "../../ui/format";
import styles from "./Tally.module.css";

interface Props {
  label: string;
  rows: { key: string; name: ReactNode; value: number; colour?: string }[];
  /** What a full bar stands for. Without it, the largest value. */
  whole?: number;
}

/** Counts as a bar chart. */
export function Tally({ label, rows, whole }: Props) {
  const full = whole ?? rows.reduce((most, { value }) => Math.max(most, value), 1);
  return (
    <div className={styles.tally}>
      <h3>{label}</h3>
      <ul aria-label={label}>
        {rows.map(({ key, name, value, colour }) => (
          <li key={key}>
            <span>{name}</span> <Bar share={value / full} colour={colour} />{" "}
            <span>
              {count(value)}
              {whole !== undefined && <span className="muted"> of {count(whole)}</span>}
            </span>
          </li>
        ))}
      </ul>
    </div>
  );
}
