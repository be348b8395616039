/** What the page leads with: how far the annotators agree, and what costs them the most. */

import type { Agreement } from "../../api/types";
import { Card } from "../../ui/Card";
import { capitalised, counted, score } from "../../ui/format";
import { verdict, wordsOf } from "./causes";
import { Download } from "./Download";
import { type Kind, KINDS, modesOf } from "./modes";
import { Opens } from "./Opens";
import { range } from "./Scores";
import styles from "./Verdict.module.css";

export function Verdict({ agreement }: { agreement: Agreement }) {
  const { documents, pairs, costs } = agreement;
  const who = pairs[1] ? `the mean of ${pairs.length} pairs` : `${pairs[0]!.a} and ${pairs[0]!.b}`;
  return (
    <Card
      title="Where agreement is lost"
      intro={
        <>
          <Opens cases={{}}>{counted(documents, "shared document")}</Opens>, {who}
        </>
      }
      actions={
        <Download
          name="costs"
          rows={() => [
            ["kind", "cause", "cases", "f1_lost"],
            ...costs.map(({ kind, cause, cases, f1 }) => [kind, cause, cases, f1]),
          ]}
        />
      }
    >
      <div className={styles.kinds}>
        {KINDS.map((kind) => (
          <KindVerdict key={kind} kind={kind} agreement={agreement} />
        ))}
      </div>
    </Card>
  );
}

function KindVerdict({ kind, agreement }: { kind: Kind; agreement: Agreement }) {
  const strict = modesOf(kind)[0]!.name;
  const f1 = agreement.modes[strict]?.micro_f1;
  const interval = agreement.intervals[strict]?.micro_f1;
  const costs = agreement.costs.filter((cost) => cost.kind === kind);
  const ranked = costs.filter(({ cases }) => cases > 0).sort((one, other) => other.f1! - one.f1!);
  return (
    <div className={styles.kind}>
      <dl className={styles.figure}>
        <dt>{capitalised(kind)}, strict</dt>
        <dd>
          <Opens cases={{ unmatched_in: strict }}>{score(f1)}</Opens>
        </dd>
        {interval && <dd>95% interval {range(interval)}</dd>}
      </dl>
      <div className={styles.bar} aria-hidden="true">
        <span style={{ flexGrow: f1 ?? 0 }} />
        {ranked.map(({ cause, f1 }) => (
          <span key={cause} data-cause={cause} style={{ flexGrow: f1! }} />
        ))}
      </div>
      <h3>{verdict(kind, costs)}</h3>
      <ul className={styles.costs}>
        {ranked.map((cost) => (
          <li key={cost.cause}>
            <Opens cases={{ kind, cause: cost.cause }}>
              <span className={styles.swatch} data-cause={cost.cause} />
              <span>
                {capitalised(wordsOf(cost).name)} <small>{wordsOf(cost).meaning}</small>
              </span>
              <span>
                −{score(cost.f1)} <small>{counted(cost.cases, "case")}</small>
              </span>
            </Opens>
          </li>
        ))}
      </ul>
    </div>
  );
}
