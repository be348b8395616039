/** The lists below the card. Each row leads to its place in the text. */

import { memo, type ReactNode, useEffect, useRef, useState } from "react";
import type { Difference, Review } from "../../../api/types";
import { Badge, type Tone } from "../../../ui/Badge";
import { Button } from "../../../ui/Button";
import { capitalised, count, moment } from "../../../ui/format";
import { type Comparison, GOLD, shortened } from "../Comparison";
import { cursorOn, isToDecide } from "../desk/agenda";
import { toRemark } from "../desk/commands";
import type { Desk, Snapshot } from "../desk/Desk";
import { optionName, stepOf } from "../desk/options";
import { ByPerson, RemarkWords, tellingRules } from "./Grounds";
import styles from "./Side.module.css";

interface Props {
  desk: Desk;
  comparison: Comparison;
}

interface ListProps {
  title: string;
  size: number;
  note?: string;
  startsOpen?: boolean;
  /** Called only while the list is open, since a long document has thousands of items. */
  rows: () => ReactNode;
}

function List({ title, size, note = count(size), startsOpen = false, rows }: ListProps) {
  const [isOpen, setOpen] = useState(startsOpen);
  if (!size) return null;
  return (
    <details
      className={styles.list}
      open={isOpen}
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <summary>
        {title} <span>{note}</span>
      </summary>
      {isOpen && <ul aria-label={title}>{rows()}</ul>}
    </details>
  );
}

export function RemarkList({ desk, comparison }: Props) {
  const { remarks } = comparison.review;
  const rows = () =>
    remarks.map((remark, index) => (
      <li key={index}>
        <button type="button" className={styles.row} onClick={() => desk.run(toRemark(index))}>
          <bdi>{shortened(comparison.text.covered(remark.spans))}</bdi>
          <small>
            <RemarkWords comparison={comparison} remark={remark} />
          </small>
        </button>
      </li>
    ));
  return <List title="Notes and flags" size={remarks.length} startsOpen rows={rows} />;
}

function stateOf(
  review: Review,
  { state, opposite, options, decision, dropped_by }: Difference,
): [Tone, string] {
  if (dropped_by) return ["info", "Went with its entity"];
  if (state === "open") return ["warning", "Question"];
  if (state === "waiting") return ["warning", "Waiting"];
  if (!decision) return opposite ? ["danger", "Opposites"] : ["neutral", "By rule"];
  if (decision.option === "needed") return ["info", "Set by a relation"];
  const option = options.find(({ id }) => id === decision.option);
  const name = option && option.action !== "other" ? optionName(review, option) : "Decided";
  return ["success", `✓ ${name}`];
}

interface RowProps {
  desk: Desk;
  difference: Difference;
  words: string;
  tone: Tone;
  state: string;
  isCurrent: boolean;
}

const DifferenceRow = memo(function DifferenceRow(props: RowProps) {
  const { desk, difference, words, tone, state, isCurrent } = props;
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (isCurrent) row.current!.scrollIntoView({ block: "nearest" });
  }, [isCurrent]);
  return (
    <li ref={row}>
      <button
        type="button"
        className={styles.row}
        aria-current={isCurrent || undefined}
        onClick={() => desk.moveTo(cursorOn(difference))}
      >
        <bdi>{words}</bdi> <Badge tone={tone}>{state}</Badge>{" "}
        <small>
          {capitalised(difference.kinds.join(", "))} · {difference.labels.join(" / ")}
        </small>
      </button>
    </li>
  );
});

export function DifferenceList({ desk, comparison, snapshot }: Props & { snapshot: Snapshot }) {
  const { differences, current } = snapshot;
  const decided = differences.filter((difference) => !isToDecide(difference)).length;
  const rows = () =>
    differences.map((difference) => {
      const [tone, state] = stateOf(comparison.review, difference);
      const words = comparison.wordsAt(difference);
      const isCurrent = difference === current;
      return (
        <DifferenceRow
          key={difference.id}
          {...{ desk, difference, words, tone, state, isCurrent }}
        />
      );
    });
  const note = `${count(decided)} of ${count(differences.length)} decided`;
  return <List title="Differences" size={differences.length} note={note} startsOpen rows={rows} />;
}

export function GoldList({ desk, comparison }: Props) {
  const { review } = comparison;
  const items = [...(review.gold?.entities ?? []), ...(review.gold?.relations ?? [])];
  function decider(id: string): string {
    const { step, rules = [] } = review.provenance[id] ?? {};
    const by = stepOf(review, step)?.by;
    if (by) return `decided by ${by}`;
    return review.gold_imported ? "imported" : `by rule: ${tellingRules(rules).join(", ")}`;
  }
  const rows = () =>
    items.map((item) => (
      <li key={item.id}>
        <button
          type="button"
          className={styles.row}
          onClick={() => desk.moveTo(comparison.cursorAt(GOLD, item.id))}
        >
          <bdi>{comparison.wordsOf(GOLD, item)}</bdi>{" "}
          <small>
            {item.label} · {decider(item.id)}
          </small>
        </button>
      </li>
    ));
  return <List title="Gold, and who decided it" size={items.length} rows={rows} />;
}

export function HistoryList({ desk, comparison: { review } }: Props) {
  const rows = () =>
    review.steps.toReversed().map((step) => (
      <li key={step.id} className={styles.step}>
        <ByPerson step={step} />
        <small>
          {moment(step.created)}
          {step.lapsed && " · no longer holds"}
        </small>
        {step.by === desk.page.user.username && (
          <span>
            <Button size="small" variant="ghost" onClick={() => desk.deeds.takeBack(review, step)}>
              {step.sweep === null ? "Undo" : "Undo here"}
            </Button>
            {step.sweep !== null && (
              <Button
                size="small"
                variant="ghost"
                onClick={() => desk.deeds.takeBackSweep(step.sweep!)}
              >
                Undo everywhere
              </Button>
            )}
          </span>
        )}
      </li>
    ));
  return <List title="History" size={review.steps.length} rows={rows} />;
}
