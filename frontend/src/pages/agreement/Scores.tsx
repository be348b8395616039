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
import { type Mode, MODES } from "./modes";
import styles from "./Scores.module.css";

export interface ScoresProps {
  modes: Record<string, ModeScore>;
  /** The headings of the two layers' counts. */
  sides: [string, string];
  /** The first layer is the reference, so precision and recall mean something. */
  directed?: boolean;
}

interface Ratios {
  precision: number | null;
  recall: number | null;
}

export function ScoreBar({ value }: { value: number | null }) {
  return (
    <span className={styles.score}>
      <Bar share={value ?? 0} />
      <strong>{score(value)}</strong>
    </span>
  );
}

function sideColumns<Row extends Ratios & { a: number; b: number }>({
  sides,
}: ScoresProps): Column<Row>[] {
  return [
    { heading: sides[0], kind: "number", cell: ({ a }) => count(a) },
    { heading: sides[1], kind: "number", cell: ({ b }) => count(b) },
  ];
}

function ratioColumns<Row extends Ratios>({ directed }: ScoresProps): Column<Row>[] {
  if (!directed) return [];
  return [
    { heading: "Precision", kind: "number", cell: ({ precision }) => score(precision) },
    { heading: "Recall", kind: "number", cell: ({ recall }) => score(recall) },
  ];
}

export function ModeTable({ kind, ...props }: ScoresProps & { kind: Mode["kind"] }) {
  const rows = MODES.filter((mode) => mode.kind === kind).flatMap((mode) => {
    const scores = props.modes[mode.name];
    return scores ? [{ ...mode, ...scores }] : [];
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
        { heading: "Matched", kind: "number", cell: ({ matched }) => count(matched) },
        ...ratioColumns(props),
        { heading: "Micro F1", kind: "number", cell: (row) => <ScoreBar value={row.micro_f1} /> },
        { heading: "Macro F1", kind: "number", cell: (row) => score(row.macro_f1) },
      ]}
    />
  );
}

export function ClassScores({
  project,
  kinds,
  ...props
}: ScoresProps & { project: Project; kinds: Mode["kind"][] }) {
  const modes = MODES.filter(({ kind, name }) => kinds.includes(kind) && name in props.modes);
  const [name, setName] = useState("S1T1");
  const mode = modes.find((mode) => mode.name === name) ?? modes[0]!;
  const colourOf = labelColours(project.schema[mode.kind]);
  const rows = Object.entries(props.modes[mode.name]?.labels ?? {})
    .map(([label, scores]) => ({ label, ...scores }))
    .sort((one, other) => other.a + other.b - one.a - one.b);

  return (
    <Card
      flush
      title="By class"
      intro={`${mode.title}. The most used class comes first.`}
      actions={
        <Choice
          look="segments"
          label="Mode"
          value={mode.name}
          onChange={setName}
          options={modes.map(({ name }) => ({ value: name, label: name }))}
        />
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
              cell: ({ matched_a: a, matched_b: b }) =>
                a === b ? count(a) : `${count(a)} and ${count(b)}`,
            },
            ...ratioColumns(props),
            { heading: "F1", kind: "number", cell: ({ f1 }) => <ScoreBar value={f1} /> },
          ]}
        />
      )}
    </Card>
  );
}
