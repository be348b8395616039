import { Link } from "wouter";
import styles from "./DocumentName.module.css";

/** A document in a list: its id, and as much of its text as fits on a line. */
export function DocumentName({
  name,
  excerpt,
  href,
}: {
  name: string;
  excerpt: string;
  href: string;
}) {
  return (
    <Link href={href} className={styles.document}>
      <span>{name}</span> <span dir="auto">{excerpt}</span>
    </Link>
  );
}
