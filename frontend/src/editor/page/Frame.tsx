import type { ComponentProps, ReactNode } from "react";
import type { Project } from "../../api/types";
import { ButtonLink } from "../../ui/Button";
import { ChevronLeftIcon } from "../../ui/icons";
import { ThemeToggle } from "../../ui/ThemeToggle";
import type { Outbox } from "../saving/outbox";
import styles from "./Frame.module.css";
import { SaveNotices, SaveState } from "./Saving";

interface Props extends ComponentProps<"div"> {
  project: Project;
  outbox: Outbox;
  title: string;
  /** Shown after the title. */
  facts?: ReactNode;
  tools?: ReactNode;
  actions?: ReactNode;
}

/** The window of the editor. Whatever is in it, it says whether all work is saved. */
export function Frame({ project, outbox, title, facts, tools, actions, children, ...rest }: Props) {
  return (
    <div className={styles.frame} {...rest}>
      <title>{`${title} · ${project.name} · Twinmark`}</title>
      <header className={styles.header}>
        <ButtonLink
          variant="ghost"
          href={`/projects/${project.id}`}
          icon={<ChevronLeftIcon />}
          className={styles.project}
        >
          <span>{project.name}</span>
        </ButtonLink>
        <h1 title={title}>{title}</h1>
        {facts}
        <SaveState outbox={outbox} />
        <div className={styles.tools}>
          {tools}
          <ThemeToggle />
        </div>
        {actions}
      </header>
      <main className={styles.main}>
        {children}
        <SaveNotices outbox={outbox} />
      </main>
    </div>
  );
}
