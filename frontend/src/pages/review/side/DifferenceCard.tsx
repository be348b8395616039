import type { ReactNode } from "react";
import type { Difference, Option } from "../../../api/types";
import { KeyCap, Keys } from "../../../editor/page/Keys";
import { Badge } from "../../../ui/Badge";
import { Button } from "../../../ui/Button";
import { Input } from "../../../ui/Field";
import { capitalised, count } from "../../../ui/format";
import { KINDS } from "../../gold/filter";
import { type Comparison, GOLD } from "../Comparison";
import { decide, keepReason, likeCurrent, overrule, REASON_FIELD, rivalOf } from "../desk/commands";
import type { Desk, Snapshot } from "../desk/Desk";
import { optionsByKey, stepOf } from "../desk/options";
import styles from "./Card.module.css";
import { ByPerson, ByRules, Remarks } from "./Grounds";
import { Letter } from "./Letter";
import { Version } from "./Version";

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
  const isLocked = rivalOf(desk, review, difference) !== undefined && !snapshot.overruling;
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
      <Options {...props} isLocked={isLocked} />
      <Remarks comparison={comparison} keys={comparison.keysOf(difference)} />
      <ByRules review={review} rules={difference.rules} reason={difference.reason} />
      {step && <ByPerson step={step} title={decision!.title} />}
      <div className={styles.line}>
        {isLocked ? (
          <Button size="small" onClick={() => desk.run(overrule)}>
            Overrule {step!.by} <KeyCap of="O" />
          </Button>
        ) : (
          <Reason desk={desk} reason={snapshot.reason} />
        )}
        <Button size="small" onClick={() => desk.run(likeCurrent)}>
          Like cases {!snapshot.last && <KeyCap of="L" />}
        </Button>
      </div>
    </section>
  );
}

function Options({ desk, comparison, difference, isLocked }: Props & { isLocked: boolean }) {
  const { review } = comparison;
  const { options, decision, subject, state } = difference;
  const byKey = [...optionsByKey(review, difference)];
  const keyFor = (option: Option, wanted = "") =>
    (byKey.find(([key, o]) => o === option && key === wanted) ??
      byKey.find(([, o]) => o === option)!)[0];
  const shown = (key: string) => (key.length === 1 ? key.toUpperCase() : key);

  const choosing = (option: Option | undefined) => ({
    type: "button" as const,
    disabled: !option || isLocked,
    "aria-pressed": option !== undefined && option.id === decision?.option,
    // The second click of a double click would decide the next difference unseen.
    onClick: ({ detail }: { detail: number }) =>
      detail > 1 || decide(desk, review, difference, option!),
  });

  function row(
    author: string,
    option: Option | undefined,
    key: ReactNode,
    title: string,
    none: string,
  ) {
    const items = comparison.side(difference, author);
    return (
      <button
        key={author}
        className={styles.option}
        data-gold={author === GOLD || undefined}
        {...choosing(option)}
      >
        <span className={styles.who}>{title}</span> <span className={styles.key}>{key}</span>{" "}
        <span className={styles.versions}>
          {items.length === 0 && <i>{none}</i>}
          <Version
            {...{ comparison, author, items }}
            within={subject === "entity" ? difference.spans : undefined}
            withAttributes={difference.kinds.includes("attribute")}
          />
        </span>
      </button>
    );
  }

  const accept = options.find(({ action }) => action === "accept");
  return (
    <div className={styles.options} role="group" aria-label="Options">
      {review.layers.map(({ author }) => {
        const letter = comparison.letterOf(author);
        const take = options.find((o) => o.action === "take" && o.annotators?.includes(author));
        const key = take ? (
          <Keys of={shown(keyFor(take, letter.toLowerCase()))} />
        ) : (
          <Letter>{letter}</Letter>
        );
        return row(
          author,
          take,
          key,
          `${take ? "Take " : ""}${comparison.nameOf(author)}`,
          "Nothing marked",
        );
      })}
      {row(
        GOLD,
        accept,
        accept && <Keys of="Enter" />,
        !accept ? "Gold" : state === "open" ? accept.title : "Accept gold",
        state === "open" || state === "waiting" ? "Left out until this is decided" : "Left out",
      )}
      <div className={styles.more}>
        {options
          .filter(({ action }) => action !== "take" && action !== "accept")
          .map((option) => (
            <button key={option.id} className={styles.option} {...choosing(option)}>
              <span>{option.title}</span> <Keys of={shown(keyFor(option))} />
            </button>
          ))}
      </div>
    </div>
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
      onFocus={() => desk.set({ mode: "explaining" })}
      onBlur={() => desk.snapshot().mode === "explaining" && desk.set({ mode: "deciding" })}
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
