/** Tables as spreadsheets read them. */

export type Cell = string | number | null | undefined;

/** A spreadsheet would run text that starts like this as a formula. */
const FORMULA = /^(?:\s*[=+\-@]|[\t\r])/;

function field(cell: Cell): string {
  if (typeof cell !== "string") return `${cell ?? ""}`;
  return `"${FORMULA.test(cell) ? "'" : ""}${cell.replaceAll('"', '""')}"`;
}

/** The byte-order mark tells Excel that it is UTF-8. An undefined score is an empty cell. */
export function csv(rows: Cell[][]): string {
  return `\ufeff${rows.map((row) => `${row.map(field).join(",")}\r\n`).join("")}`;
}
