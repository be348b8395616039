import styles from "./Bar.module.css";

/** A share from 0 to 1, drawn beside the number that it stands for. */
export function Bar({ share, colour }: { share: number; colour?: string }) {
  return (
    <span className={styles.track} aria-hidden="true">
      <span style={{ width: `${share * 100}%`, background: colour }} />
    </span>
  );
}

/** Without a total, it shows only that something is going on. */
export function Progress({
  label,
  done,
  total,
}: {
  label: string;
  done: number;
  total: number | null;
}) {
  return (
    <div
      role="progressbar"
      aria-label={label}
      aria-valuenow={total ? done : undefined}
      aria-valuemax={total ?? undefined}
    >
      {total === null ? <span className={styles.waiting} /> : <Bar share={total && done / total} />}
    </div>
  );
}
