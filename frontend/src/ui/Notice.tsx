import type { ReactNode } from "react";
import type { Tone } from "./Badge";
import { CheckIcon, InfoIcon, WarningIcon } from "./icons";
import styles from "./Notice.module.css";

const ICONS = {
  neutral: InfoIcon,
  accent: InfoIcon,
  info: InfoIcon,
  success: CheckIcon,
  warning: WarningIcon,
  danger: WarningIcon,
};

export function Notice({
  tone = "info",
  action,
  children,
}: {
  tone?: Tone;
  action?: ReactNode;
  children: ReactNode;
}) {
  const ToneIcon = ICONS[tone];
  return (
    <div className={styles.notice} data-tone={tone} role={tone === "danger" ? "alert" : "status"}>
      <ToneIcon />
      <div className={styles.words}>{children}</div>
      {action}
    </div>
  );
}

/** Why an action failed, if it did. */
export function ErrorNotice({ error }: { error: Error | null }) {
  return error && <Notice tone="danger">{error.message}</Notice>;
}
