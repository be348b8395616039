import type { ReactNode } from "react";
import { Row } from "../../ui/Page";
import styles from "./Lead.module.css";

/** The one thing to do next. */
export function Lead({
  title,
  action,
  isDone,
  children,
}: {
  title: string;
  action?: ReactNode;
  isDone?: boolean;
  children: ReactNode;
}) {
  return (
    <section className={styles.lead} aria-label="Next step">
      <div>
        <small>{isDone ? "All done" : "Next step"}</small>
        <h2>{title}</h2>
        <p>{children}</p>
      </div>
      <Row>{action}</Row>
    </section>
  );
}
