import { count } from "../../ui/format";
import styles from "./Lines.module.css";

/** A file and line, or a document's id, perhaps with how many others are meant too. */
const PLACE = /^\S+(?: and [\d,]+ more)?: /;

/** Messages of the form "where: what". `total` also counts those that the server left off. */
export function Lines({
  label,
  lines,
  total = lines.length,
}: {
  label: string;
  lines: string[];
  total?: number;
}) {
  if (total === 0) return null;
  return (
    <div>
      <h3 className={styles.label}>{label}</h3>
      <ul className={styles.lines} aria-label={label} tabIndex={0}>
        {lines.map((line, index) => {
          const place = PLACE.exec(line)?.[0] ?? "";
          return (
            <li key={index}>
              <strong>{place}</strong>
              {line.slice(place.length)}
            </li>
          );
        })}
        {total > lines.length && <li>… and {count(total - lines.length)} more</li>}
      </ul>
    </div>
  );
}
