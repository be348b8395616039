import styles from "./Side.module.css";

/** The letter that stands for an annotator on the canvas, and on the keyboard. */
export function Letter({ children }: { children: string }) {
  return <span className={styles.letter}>{children}</span>;
}
