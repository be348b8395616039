/** Tables of scores, for agreement between annotators and for a model against gold. */

import { useState } from "react";
import type { ModeScore, Project } from "../../api/types";
import { labelColours } from "../../canvas/colours";
import { Bar } from "../../ui/Bar";
import { Card } from "../../ui/Card";
import { Choice } from "../../ui/Choice";
import { count, score } from "../../ui/format";
import { LabelName } from "../../ui/LabelName";
import { Empty } from "../../ui/states";
import { type Column, Table } from "../../ui/Table";
import { Download } from "./Download";
import { type Kind, MODES, modesOf } from "./modes";
import { Opens } from "./Opens";
import type { CaseQuery, Interval, ModeIntervals } from "./queries";
import styles from "./Scores.module.css";
import { classSheet } from "./sheets";

export interface ScoresProps {
  modes: Record<string, ModeScore>;
  intervals?: Record<string, ModeIntervals>;
  /** The headings of the two layers' counts. */
  sides: [string, string];
  /** The first layer is the reference, so precision and recall mean something. */
  directed?: boolean;
}

interface Ratios {
  precision: number | null;
  recall: number | null;
}

/** A row of either table, with the cases that it is about. */
interface Counted {
  a: number;
  b: number;
  cases: CaseQuery;
}

export function range(interval: Interval | null | undefined): string {
  return interval ? `${score(interval.low)}–${score(interval.high)}` : "–";
}

export function ScoreBar({ value, cases = {} }: { value: number | null; cases?: CaseQuery }) {
  return (
    <span className={styles.score}>
      <Bar share={value ?? 0} />
      <strong>
        <Opens cases={cases}>{score(value)}</Opens>
      </strong>
    </span>
  );
}

function sideColumns<Row extends Counted>({ sides }: ScoresProps): Column<Row>[] {
  return (["a", "b"] as const).map((side, index) => ({
    heading: sides[index]!,
    kind: "number",
    cell: (row) => <Opens cases={{ ...row.cases, side }}>{count(row[side])}</Opens>,
  }));
}

/** Where no row has an interval, the column is left out. */
function intervalColumn<Row>(
  heading: string,
  rows: Row[],
  of: (row: Row) => Interval | null | undefined,
): Column<Row> | false {
  const cell = (row: Row) => <span className={styles.interval}>{range(of(row))}</span>;
  return rows.some(of) && { heading, kind: "number", cell };
}

function ratioColumns<Row extends Ratios>({ directed }: ScoresProps): Column<Row>[] {
  if (!directed) return [];
  return [
    { heading: "Precision", kind: "number", cell: ({ precision }) => score(precision) },
    { heading: "Recall", kind: "number", cell: ({ recall }) => score(recall) },
  ];
}

export function ModeTable({ kind, ...props }: ScoresProps & { kind: Kind }) {
  const rows = modesOf(kind).flatMap((mode) => {
    const scores = props.modes[mode.name];
    return scores
      ? [{ ...mode, ...scores, cases: { kind }, spread: props.intervals?.[mode.name] }]
      : [];
  });
  return (
    <Table
      label={`Scores for ${kind}`}
      rows={rows}
      rowKey={({ name }) => name}
      columns={[
        {
          heading: `Two ${kind} match on`,
          width: "45%",
          cell: ({ name, title }) => (
            <span className={styles.mode}>
              <code>{name}</code> <span>{title}</span>
            </span>
          ),
        },
        ...sideColumns(props),
        {
          heading: "Matched",
          kind: "number",
          cell: ({ name, matched }) => <Opens cases={{ matched_in: name }}>{count(matched)}</Opens>,
        },
        ...ratioColumns(props),
        {
          heading: "Micro F1",
          kind: "number",
          cell: (row) => <ScoreBar value={row.micro_f1} cases={{ unmatched_in: row.name }} />,
        },
        intervalColumn("Micro, 95%", rows, (row) => row.spread?.micro_f1),
        {
          heading: "Macro F1",
          kind: "number",
          cell: (row) => <Opens cases={{ unmatched_in: row.name }}>{score(row.macro_f1)}</Opens>,
        },
        intervalColumn("Macro, 95%", rows, (row) => row.spread?.macro_f1),
      ]}
    />
  );
}

export function ClassScores({
  project,
  kinds,
  ...props
}: ScoresProps & { project: Project; kinds: Kind[] }) {
  const modes = MODES.filter(({ kind, name }) => kinds.includes(kind) && name in props.modes);
  const [name, setName] = useState("S1T1");
  const mode = modes.find((mode) => mode.name === name) ?? modes[0]!;
  const colourOf = labelColours(project.schema[mode.kind]);
  const rows = Object.entries(props.modes[mode.name]?.labels ?? {})
    .map(([label, scores]) => ({ label, ...scores, cases: { kind: mode.kind, label } }))
    .sort((one, other) => other.a + other.b - one.a - one.b);

  return (
    <Card
      flush
      title="By class"
      intro={`${mode.title}. The most used class comes first.`}
      actions={
        <>
          <Choice
            look="segments"
            label="Mode"
            value={mode.name}
            onChange={setName}
            options={modes.map(({ name }) => ({ value: name, label: name }))}
          />
          <Download name="scores by class" rows={() => classSheet(props)} />
        </>
      }
    >
      {rows.length === 0 ? (
        <Empty title={`Neither layer has ${mode.kind} here`} />
      ) : (
        <Table
          label="Scores by class"
          rows={rows}
          rowKey={({ label }) => label}
          columns={[
            {
              heading: "Class",
              width: "45%",
              cell: ({ label }) => <LabelName name={label} colour={colourOf(label)} />,
            },
            ...sideColumns(props),
            {
              heading: "Matched",
              kind: "number",
              cell: ({ matched_a: a, matched_b: b, cases }) => (
                <Opens cases={{ ...cases, matched_in: mode.name }}>
                  {a === b ? count(a) : `${count(a)} and ${count(b)}`}
                </Opens>
              ),
            },
            ...ratioColumns(props),
            {
              heading: "F1",
              kind: "number",
              cell: ({ f1, cases }) => (
                <ScoreBar value={f1} cases={{ ...cases, unmatched_in: mode.name }} />
              ),
            },
            intervalColumn(
              "95% interval",
              rows,
              ({ label }) => props.intervals?.[mode.name]?.labels[label],
            ),
          ]}
        />
      )}
    </Card>
  );
}
