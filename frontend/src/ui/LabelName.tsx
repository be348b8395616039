import styles from "./LabelName.module.css";

/** A label of the schema, with the colour that it has on the canvas. */
export function LabelName({
  name,
  colour,
  title,
}: {
  name: string;
  colour: string;
  title?: string;
}) {
  return (
    <span className={styles.label} title={title}>
      <span className={styles.swatch} style={{ background: colour }} />
      {name}
    </span>
  );
}
