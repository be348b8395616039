import { type ReactNode, useEffect, useRef } from "react";
import type { Review, Schema } from "../../api/types";
import { labelColours } from "../../canvas/colours";
import { Badge } from "../../ui/Badge";
import { capitalised } from "../../ui/format";
import { FlagIcon, NoteIcon } from "../../ui/icons";
import { LabelName } from "../../ui/LabelName";
import styles from "./CaseList.module.css";
import { type Case, type Item, keyOf, subjectOf } from "./cases";

const OUTCOMES = {
  kept: { label: "Kept", tone: "success" },
  merged: { label: "Merged", tone: "info" },
  dropped: { label: "Dropped", tone: "danger" },
  open: { label: "Open", tone: "warning" },
} as const;

interface Props {
  schema: Schema;
  onPick: (key: string) => void;
}

export function CaseList({
  cases,
  meanings,
  picked,
  ...props
}: Props & { cases: Case[]; meanings: Review["rules"]; picked: Case | undefined }) {
  return (
    <ul className={styles.list}>
      {cases.map((each) => {
        const { label, tone } = each.opposite
          ? ({ label: "Beat its opposite", tone: "warning" } as const)
          : OUTCOMES[each.outcome];
        const isPicked = each.key === picked?.key;
        // Pairing comes before any other rule, and says nothing beside one.
        const rules =
          each.rules.length > 1 ? each.rules.filter((rule) => rule !== "pair") : each.rules;
        return (
          <Entry
            key={each.key}
            item={subjectOf(each)}
            isPicked={isPicked}
            mark={<Badge tone={tone}>{label}</Badge>}
            {...props}
          >
            <span className={styles.why}>
              {capitalised(rules.join(", "))}
              {each.reasons.length > 0 && `: ${each.reasons.join("; ")}`}
              {each.sources.length === 1 && ` · from ${each.sources[0]!.author}`}
            </span>
            {isPicked && (
              <span className={styles.details}>
                {rules.map((rule) => (
                  <span key={rule}>{meanings[rule]}</span>
                ))}
                {each.sources.map(({ author, id, words, label }) => (
                  <span key={keyOf(author, id)}>
                    <strong>{author}:</strong> {words} ({label})
                  </span>
                ))}
              </span>
            )}
          </Entry>
        );
      })}
    </ul>
  );
}

export function RemarkList({ items, ...props }: Props & { items: Item[] }) {
  return (
    <ul className={styles.list}>
      {items.map((item) => (
        <Entry
          key={keyOf(item.author, item.id)}
          item={item}
          isPicked={false}
          {...props}
          mark={
            item.flagged ? (
              <Badge tone="warning">
                <FlagIcon size={12} />
                Flagged
              </Badge>
            ) : (
              <NoteIcon />
            )
          }
        >
          <span className={styles.why}>
            <strong>{item.author}:</strong>{" "}
            {item.notes.join(" · ") || "flagged this as a hard case"}
          </span>
        </Entry>
      ))}
    </ul>
  );
}

interface EntryProps extends Props {
  item: Item;
  isPicked: boolean;
  mark: ReactNode;
  children: ReactNode;
}

function Entry({ item, isPicked, mark, schema, onPick, children }: EntryProps) {
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (isPicked) row.current?.scrollIntoView({ block: "nearest" });
  }, [isPicked]);

  return (
    <li ref={row}>
      <button
        type="button"
        aria-current={isPicked || undefined}
        onClick={() => onPick(keyOf(item.author, item.id))}
      >
        <span className={styles.subject}>
          <strong>{item.words}</strong>{" "}
          <LabelName name={item.label} colour={labelColours(schema[item.kind])(item.label)} />
        </span>{" "}
        {mark} {children}
      </button>
    </li>
  );
}
