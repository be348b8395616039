import type { ReactNode } from "react";
import styles from "./Page.module.css";

interface Props {
  title: string;
  intro?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, intro, actions, children }: Props) {
  return (
    <main className={styles.page}>
      <title>{`${title} · Twinmark`}</title>
      <div className={styles.heading}>
        <div>
          <h1>{title}</h1>
          {intro && <p>{intro}</p>}
        </div>
        {actions && <Row>{actions}</Row>}
      </div>
      {children}
    </main>
  );
}

/** Things below one another. */
export function Stack({ children }: { children: ReactNode }) {
  return <div className={styles.stack}>{children}</div>;
}

/** Things beside one another, each as wide as it needs. */
export function Row({ children }: { children: ReactNode }) {
  return <div className={styles.row}>{children}</div>;
}

/** Equal columns, which wrap on a narrow screen. */
export function Columns({ children }: { children: ReactNode }) {
  return <div className={styles.columns}>{children}</div>;
}
