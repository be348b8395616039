/** What stands in for content that is absent, on its way, or failed. */

import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "./Button";
import { WarningIcon } from "./icons";
import { Spinner } from "./Spinner";
import styles from "./states.module.css";

interface EmptyProps {
  icon?: ReactNode;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function Empty({ icon, title, action, children }: EmptyProps) {
  return (
    <div className={styles.state}>
      {icon && <span className={styles.icon}>{icon}</span>}
      <h2>{title}</h2>
      {children && <p>{children}</p>}
      {action && <div className={styles.action}>{action}</div>}
    </div>
  );
}

/** `atOnce` is for a wait that the user may be typing through. */
export function Loading({ label = "Loading…", atOnce }: { label?: string; atOnce?: boolean }) {
  return (
    <div className={styles.loading} role="status" aria-busy="true" data-at-once={atOnce}>
      <Spinner />
      {label}
    </div>
  );
}

export function ErrorState({
  error,
  onRetry,
  action,
}: {
  error: Error;
  onRetry?: () => void;
  action?: ReactNode;
}) {
  return (
    <div role="alert">
      <Empty
        icon={<WarningIcon size={22} />}
        title="This could not be shown"
        action={
          <>
            {onRetry && <Button onClick={onRetry}>Try again</Button>}
            {action}
          </>
        }
      >
        {error.message}
      </Empty>
    </div>
  );
}

/** A query's data once it is there. A refresh that fails leaves the last data in view. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}) {
  if (query.data !== undefined) return children(query.data);
  if (query.error) return <ErrorState error={query.error} onRetry={() => void query.refetch()} />;
  return <Loading />;
}
