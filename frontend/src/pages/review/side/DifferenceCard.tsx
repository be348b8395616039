import type { Difference } from "../../../api/types";
import { KeyCap } from "../../../editor/page/Keys";
import { Badge } from "../../../ui/Badge";
import { Button } from "../../../ui/Button";
import { Input } from "../../../ui/Field";
import { capitalised, count } from "../../../ui/format";
import { KINDS } from "../../gold/filter";
import type { Comparison } from "../Comparison";
import { keepReason, likeCurrent, overrule, REASON_FIELD, rivalOf } from "../desk/commands";
import type { Desk, Snapshot } from "../desk/Desk";
import { stepOf } from "../desk/options";
import styles from "./Card.module.css";
import { ByPerson, ByRules, Remarks } from "./Grounds";
import { Options } from "./Options";

interface Props {
  desk: Desk;
  snapshot: Snapshot;
  comparison: Comparison;
  difference: Difference;
}

/** One difference: what each annotator marked, what gold has and why, and a key for each option. */
export function DifferenceCard(props: Props) {
  const { desk, snapshot, comparison, difference } = props;
  const { review } = comparison;
  const { kinds, subject, state, decision } = difference;
  const step = stepOf(review, decision?.step);
  const dropping = stepOf(review, difference.dropped_by);
  const rival = !snapshot.overruling && rivalOf(desk, review, difference, difference.options);
  const isLocked = rival && rivalOf(desk, review, difference);
  return (
    <section
      className={styles.card}
      aria-label="Difference"
      data-state={state}
      data-difference={difference.id}
    >
      <header aria-live="polite" aria-atomic="true">
        <h2 title={kinds.map((kind) => KINDS[kind]).join(" ")}>
          {capitalised(kinds.join(", "))} <span>· {subject}</span>
          <span className="visually-hidden">{comparison.wordsAt(difference)}</span>
        </h2>
        {difference.opposite && <Badge tone="danger">Opposites</Badge>}
        {state === "open" && <Badge tone="warning">Question</Badge>}
        {state === "waiting" && <Badge tone="warning">Waits for its entity</Badge>}
        <small>
          {count(snapshot.differences.indexOf(difference) + 1)} of{" "}
          {count(snapshot.differences.length)}
        </small>
      </header>
      {state === "open" && difference.prompt && <p>{difference.prompt}</p>}
      <Options {...props} overruling={snapshot.overruling} />
      <Remarks comparison={comparison} keys={comparison.keysOf(difference)} />
      <ByRules review={review} rules={difference.rules} reason={difference.reason} />
      {step && <ByPerson step={step} title={decision!.title} />}
      {dropping && <ByPerson step={dropping} title="Left out an end of this relation" />}
      <div className={styles.line}>
        {!isLocked && <Reason desk={desk} reason={snapshot.reason} />}
        {rival && (
          <Button size="small" onClick={() => desk.run(overrule)}>
            Overrule {rival} <KeyCap of="O" />
          </Button>
        )}
        <Button size="small" onClick={() => desk.run(likeCurrent)}>
          Like cases {!snapshot.last && <KeyCap of="L" />}
        </Button>
      </div>
    </section>
  );
}

function Reason({ desk, reason }: { desk: Desk; reason: string }) {
  return (
    <Input
      id={REASON_FIELD}
      aria-label="Reason"
      placeholder="Reason, if you like (W)"
      maxLength={2000}
      autoComplete="off"
      dir="auto"
      value={reason}
      onChange={(event) => desk.set({ reason: event.target.value })}
      onKeyDown={(event) => {
        if (!["Enter", "Escape"].includes(event.key) || event.nativeEvent.isComposing) return;
        event.preventDefault();
        event.currentTarget.blur();
        if (event.key === "Enter") desk.run(keepReason);
        else desk.set({ reason: "" });
      }}
    />
  );
}
