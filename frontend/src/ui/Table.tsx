import type { Key, ReactNode } from "react";
import { Button } from "./Button";
import styles from "./Table.module.css";

export interface Column<Row> {
  heading: string;
  cell: (row: Row) => ReactNode;
  /** Numbers and buttons sit at the right. A column of buttons shows no heading. */
  kind?: "number" | "actions";
  /** A CSS width. Columns without one share the rest. */
  width?: string;
}

interface Props<Row> {
  label: string;
  /** The first one names the row. Anything false is left out. */
  columns: (Column<Row> | false)[];
  rows: readonly Row[];
  rowKey: (row: Row) => Key;
}

export function Table<Row>({ label, columns, rows, rowKey }: Props<Row>) {
  const shown = columns.filter((column) => column !== false);
  return (
    <div className={styles.scroller}>
      <table className={styles.table} aria-label={label}>
        <thead>
          <tr>
            {shown.map(({ heading, kind, width }) => (
              <th key={heading} scope="col" data-kind={kind} style={{ width }}>
                <span className={kind === "actions" ? "visually-hidden" : undefined}>
                  {heading}
                </span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={rowKey(row)}>
              {shown.map(({ heading, kind, cell }, index) =>
                index === 0 ? (
                  <th key={heading} scope="row">
                    {cell(row)}
                  </th>
                ) : (
                  <td key={heading} data-kind={kind}>
                    {cell(row)}
                  </td>
                ),
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** One quiet button in each row. Screen readers hear the verb with the row's name. */
export function actionColumn<Row>(
  verb: string,
  nameOf: (row: Row) => string,
  onPress: (row: Row) => void,
): Column<Row> {
  return {
    heading: verb,
    kind: "actions",
    width: "7rem",
    cell: (row) => (
      <Button
        size="small"
        variant="ghost"
        aria-label={`${verb} ${nameOf(row)}`}
        onClick={() => onPress(row)}
      >
        {verb}
      </Button>
    ),
  };
}

/** A name with a quieter line under it. */
export function Described({ name, children }: { name: ReactNode; children?: ReactNode }) {
  return (
    <>
      <div className={styles.name}>{name}</div>
      {children && <div className={styles.description}>{children}</div>}
    </>
  );
}
