import { type ReactNode, type Ref, useId } from "react";
import styles from "./Card.module.css";
import { Row } from "./Page";

interface Props {
  title?: string;
  intro?: ReactNode;
  actions?: ReactNode;
  /** The content reaches the card's edges, as a table does. */
  flush?: boolean;
  ref?: Ref<HTMLElement>;
  children: ReactNode;
}

export function Card({ title, intro, actions, flush, ref, children }: Props) {
  const titleId = useId();
  return (
    <section ref={ref} className={styles.card} aria-labelledby={title && titleId}>
      {title && (
        <div className={styles.heading}>
          <div>
            <h2 id={titleId}>{title}</h2>
            {intro && <p>{intro}</p>}
          </div>
          {actions && <Row>{actions}</Row>}
        </div>
      )}
      <div className={flush ? styles.flush : styles.body}>{children}</div>
    </section>
  );
}
