import type { Job } from "../../api/types";
import { counted } from "../../ui/format";

/** One line about a job that has ended, from whatever its kind of report has. */
export function summaryOf({ error, result }: Job): string {
  if (!result) return error.split("\n")[0]!;
  const { documents, layer, model, format, dry_run } = result as Record<string, unknown>;
  return [
    dry_run === true && "Dry run",
    typeof model === "string" && `Model ${model}`,
    typeof documents === "number" && counted(documents, "document"),
    typeof layer === "string" && `layer ${layer}`,
    typeof format === "string" && format,
  ]
    .filter(Boolean)
    .join(" · ");
}
