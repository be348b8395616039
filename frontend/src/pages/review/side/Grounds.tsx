/** Why gold is as it is, and what the annotators had to say. */

import type { Remark, Review, Step } from "../../../api/types";
import { capitalised, moment } from "../../../ui/format";
import { FlagIcon, NoteIcon } from "../../../ui/icons";
import type { Comparison } from "../Comparison";
import styles from "./Card.module.css";

/** Pairing comes before any other rule, and says nothing beside one. */
export function tellingRules(rules: string[]): string[] {
  return rules.length > 1 ? rules.filter((rule) => rule !== "pair") : rules;
}

export function ByRules({
  review,
  rules,
  reason,
}: {
  review: Review;
  rules: string[];
  reason: string;
}) {
  return (
    <div className={styles.grounds}>
      {tellingRules(rules).map((rule) => (
        <p key={rule}>
          <strong>{capitalised(rule)}.</strong> {review.rules[rule]}
        </p>
      ))}
      {reason && <p className={styles.weighed}>{reason}</p>}
    </div>
  );
}

export function ByPerson({ step, title = step.title }: { step: Step; title?: string }) {
  return (
    <p className={styles.person} title={moment(step.created)}>
      <strong>{step.by}:</strong> {title}
      {step.sweep !== null && ", with its like cases"}
      {step.reason && <q dir="auto">{step.reason}</q>}
    </p>
  );
}

export function RemarkWords({ comparison, remark }: { comparison: Comparison; remark: Remark }) {
  const { annotator, flagged, notes } = remark;
  return (
    <span className={styles.remark} data-flagged={flagged || undefined}>
      {flagged ? <FlagIcon size={14} /> : <NoteIcon size={14} />}
      <span>
        <strong>{comparison.nameOf(annotator)}</strong>
        {flagged && " flagged this"}
        {notes.length > 0 && ": "}
        <bdi>{notes.join(" · ")}</bdi>
      </span>
    </span>
  );
}

export function Remarks({ comparison, keys }: { comparison: Comparison; keys: string[] }) {
  return comparison
    .remarksOn(keys)
    .map((remark, index) => <RemarkWords key={index} comparison={comparison} remark={remark} />);
}
