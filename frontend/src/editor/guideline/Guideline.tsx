import { useEffect } from "react";
import { deferred } from "../../ui/deferred";
import { Kbd } from "../../ui/Kbd";
import { LabelName } from "../../ui/LabelName";
import type { Choice } from "../labels/choices";
import type { Labels } from "../labels/labels";
import styles from "./Guideline.module.css";

function PlainText({ source }: { source: string }) {
  return <p className={styles.plain}>{source}</p>;
}

const Markdown = deferred("markdown", () => import("./Markdown"), PlainText);

/** Well after the first paint, and long before the server is likely to be away. */
const PRELOAD_MS = 1000;

export function usePreloadedGuideline(): void {
  useEffect(() => {
    const timer = setTimeout(Markdown.preload, PRELOAD_MS);
    return () => clearTimeout(timer);
  }, []);
}

function Glossary({ title, choices }: { title: string; choices: Choice[] }) {
  return (
    choices.length > 0 && (
      <details open>
        <summary>{title}</summary>
        <dl>
          {choices.map(({ name, colour, key, description }) => (
            <div key={name}>
              <dt>
                <LabelName name={name} colour={colour} />
                {key && <Kbd>{key}</Kbd>}
              </dt>
              <dd>{description}</dd>
            </div>
          ))}
        </dl>
      </details>
    )
  );
}

/** The project's guideline, and what each label means. */
export function Guideline({ source, labels }: { source: string; labels: Labels }) {
  return (
    <section className={styles.guideline} aria-label="Guideline" tabIndex={0} data-scrolls>
      {source.trim() && (
        <details open>
          <summary>How to annotate</summary>
          <Markdown source={source} />
        </details>
      )}
      <Glossary title="Entity labels" choices={labels.entities} />
      <Glossary title="Relation labels" choices={labels.relations} />
    </section>
  );
}
