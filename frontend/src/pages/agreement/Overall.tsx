/** The verdict, the seven scores, the pairs, and the measures on tokens. */

import type { Agreement } from "../../api/types";
import { Card } from "../../ui/Card";
import { count, score } from "../../ui/format";
import { Table } from "../../ui/Table";
import { Download } from "./Download";
import { Opens } from "./Opens";
import { type Part, PartsTable } from "./PartsTable";
import { ModeTable, type ScoresProps } from "./Scores";
import { modeSheet } from "./sheets";
import { Verdict } from "./Verdict";

export function Overall({ agreement, scores }: { agreement: Agreement; scores: ScoresProps }) {
  const { pairs } = agreement;
  const isMean = pairs.length > 1;
  const parts: Part[] = pairs.map(({ a, b, ...summary }) => ({
    name: `${a} and ${b}`,
    scope: { a, b },
    summary,
  }));
  const byPair = () =>
    modeSheet(
      ["annotator_a", "annotator_b"],
      pairs.map((pair) => [[pair.a, pair.b], pair]),
    );

  return (
    <>
      <Verdict agreement={agreement} />
      <Card
        flush
        title="The seven scores"
        intro={
          <>
            Micro F1 is twice the matches, divided by both annotators’ items. Macro F1 is the mean
            over the classes, so a rare class weighs as much as a common one.
            {isMean && " Counts are summed over the pairs, and scores are their mean."}
          </>
        }
        actions={
          <Download name="scores" rows={isMean ? () => modeSheet([], [[[], agreement]]) : byPair} />
        }
      >
        <ModeTable kind="entities" {...scores} />
        <ModeTable kind="relations" {...scores} />
      </Card>
      {isMean && (
        <Card
          flush
          title="By pair"
          intro="Micro F1 in each mode. Choose a pair to see the whole page for them."
          actions={<Download name="scores by pair" rows={byPair} />}
        >
          <PartsTable
            label="Scores by pair"
            heading="Annotators"
            parts={parts}
            average="micro_f1"
          />
        </Card>
      )}
      <OnTokens
        parts={
          isMean ? [{ name: "All annotators", scope: {}, summary: agreement }, ...parts] : parts
        }
      />
    </>
  );
}

const MEASURES = [
  ["observed", "Same label"],
  ["kappa", "Cohen’s kappa"],
  ["alpha", "Krippendorff’s alpha"],
] as const;

function OnTokens({ parts }: { parts: Part[] }) {
  const sheet = () => [
    ["annotators", "tokens", ...MEASURES.map(([key]) => key)],
    ...parts.map(({ name, summary: { tokens } }) => [
      name,
      tokens.count,
      ...MEASURES.map(([key]) => tokens[key]),
    ]),
  ];
  return (
    <Card
      flush
      title="On tokens"
      intro="Each token takes its entity’s label, or none. Unmarked tokens flatter these measures, so report them beside F1."
      actions={<Download name="token scores" rows={sheet} />}
    >
      <Table
        label="Scores on tokens"
        rows={parts}
        rowKey={({ name }) => name}
        columns={[
          { heading: "Annotators", cell: ({ name }) => name },
          {
            heading: "Tokens",
            kind: "number",
            cell: ({ scope, summary }) => (
              <Opens cases={{ ...scope, kind: "entities" }}>{count(summary.tokens.count)}</Opens>
            ),
          },
          ...MEASURES.map(([key, heading]) => ({
            heading,
            kind: "number" as const,
            cell: ({ scope, summary }: Part) => (
              <Opens cases={{ ...scope, unmatched_in: "S1T1" }}>{score(summary.tokens[key])}</Opens>
            ),
          })),
        ]}
      />
    </Card>
  );
}
