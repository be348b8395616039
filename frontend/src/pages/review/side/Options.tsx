import type { Difference, Option } from "../../../api/types";
import { Keys } from "../../../editor/page/Keys";
import { type Comparison, GOLD } from "../Comparison";
import { isQuestion } from "../desk/agenda";
import { decide, rivalOf } from "../desk/commands";
import type { Desk } from "../desk/Desk";
import { optionName, optionsByKey, stepOf } from "../desk/options";
import styles from "./Card.module.css";
import { Letter } from "./Letter";
import { Version } from "./Version";

interface Props {
  desk: Desk;
  comparison: Comparison;
  difference: Difference;
  /** Other adjudicators' decisions may be undone. */
  overruling: boolean;
}

/** A row for each annotator and for gold, which also chooses it, and then the other options. */
export function Options(props: Props) {
  const { comparison, difference } = props;
  const { review } = comparison;
  const others = difference.options.filter(
    ({ action }) => action !== "take" && action !== "accept",
  );
  const isAboutValues = difference.kinds.includes("attribute");
  return (
    <div className={styles.options} role="group" aria-label="Options">
      {[...comparison.layers.keys()].map((author) => (
        <LayerOption key={author} author={author} {...props} />
      ))}
      <div className={styles.more}>
        {others.map((option) => (
          <button key={option.id} {...choosing(props, option)}>
            <span>{isAboutValues ? option.title : optionName(review, option)}</span>{" "}
            <Keys of={keyOf(props, option)} />
            <Undoes {...props} option={option} />
          </button>
        ))}
      </div>
    </div>
  );
}

/** Of several keys for the option, the `wanted` one. */
function keyOf({ comparison, difference }: Props, option: Option, wanted = ""): string {
  const keys = [...optionsByKey(comparison.review, difference)]
    .filter(([, each]) => each === option)
    .map(([key]) => (key.length === 1 ? key.toUpperCase() : key));
  return keys.includes(wanted) ? wanted : keys[0]!;
}

function choosing({ desk, comparison, difference, overruling }: Props, option: Option | undefined) {
  return {
    type: "button" as const,
    className: styles.option,
    title: option?.title,
    disabled: !option || (!overruling && !!rivalOf(desk, comparison.review, difference, [option])),
    "aria-pressed": option !== undefined && option.id === difference.decision?.option,
    // The second click of a double click would decide the next difference unseen.
    onClick: ({ detail }: { detail: number }) =>
      detail > 1 || decide(desk, comparison.review, difference, option!),
  };
}

function LayerOption({ author, ...props }: Props & { author: string }) {
  const { comparison, difference } = props;
  const { options, kinds, subject, state, spans } = difference;
  const isGold = author === GOLD;
  const option = options.find(({ action, annotators }) =>
    isGold ? action === "accept" : action === "take" && annotators?.includes(author),
  );
  const letter = comparison.letterOf(author);
  const items = comparison.side(difference, author);
  const name = comparison.nameOf(author);
  const accepting = state === "open" ? "Accept what the rule would do" : "Accept gold";
  const nothing = !isGold
    ? "Nothing marked"
    : isQuestion(difference)
      ? "Left out for now"
      : "Left out";
  // Here the option does more than the items show: gold lacks them yet, or an end changes its label.
  const isWorded = state === "open" && (isGold || (kinds.includes("invalid") && items.length > 0));
  return (
    <button data-gold={isGold || undefined} {...choosing(props, option)}>
      <span className={styles.who}>{!option ? name : isGold ? accepting : `Take ${name}`}</span>{" "}
      <span className={styles.key}>
        {option ? <Keys of={keyOf(props, option, letter)} /> : letter && <Letter>{letter}</Letter>}
      </span>{" "}
      <span className={styles.versions}>
        {option && isWorded ? (
          <bdi>{option.title}</bdi>
        ) : items.length ? (
          <Version
            {...{ comparison, author, items }}
            within={subject === "entity" ? spans : undefined}
            withAttributes={kinds.includes("attribute")}
          />
        ) : (
          <i>{nothing}</i>
        )}
      </span>
      {option && <Undoes {...props} option={option} />}
    </button>
  );
}

/** What the option would undo of people's decisions on other differences. */
function Undoes({ desk, comparison, option }: Props & { option: Option }) {
  return option.undoes?.map(({ step, effect }) => {
    const by = stepOf(comparison.review, step)?.by;
    return (
      by && (
        <small key={step + effect} className={styles.undoes}>
          {" "}
          Undoes {by === desk.page.user.username ? "your" : `${by}’s`} decision: <bdi>{effect}</bdi>
        </small>
      )
    );
  });
}
