/** The reports of imports and exports. */

import type { ExportReport, ImportReport, Job, Project } from "../../api/types";
import { ButtonLink } from "../../ui/Button";
import { Figure, Figures } from "../../ui/Figures";
import { count, counted } from "../../ui/format";
import { DownloadIcon } from "../../ui/icons";
import { Notice } from "../../ui/Notice";
import { Row } from "../../ui/Page";
import { Lines } from "../jobs/Lines";
import { pathOf } from "../paths";

export const EXPORT_FORMATS = [
  {
    value: "brat",
    label: "brat",
    description: "A zip of .txt and .ann files, with entities and relations.",
  },
  {
    value: "conll",
    label: "CoNLL",
    description: "A token a line with IOB2 tags, for training taggers. No relations.",
  },
  {
    value: "jsonl",
    label: "JSONL",
    description: "A document a line. Holds everything, and imports again.",
  },
];

export function ImportResult({ project, report }: { project: Project; report: ImportReport }) {
  return (
    <>
      <Figures>
        <Figure
          label="Documents"
          value={report.documents}
          note={`${count(report.new_documents)} new`}
        />
        {report.layer !== null && (
          <>
            <Figure
              label="Entities"
              value={report.entities}
              note={`in the layer ${report.layer}`}
            />
            <Figure label="Relations" value={report.relations} />
          </>
        )}
      </Figures>
      {report.replaced_layers > 0 && (
        <Notice>
          The layer’s earlier annotations were replaced on{" "}
          {counted(report.replaced_layers, "document")}.
        </Notice>
      )}
      {report.invalid_relations > 0 && (
        <Notice tone="warning">
          The schema does not allow {counted(report.invalid_relations, "relation")}. Such relations
          are stored and marked, and the rules keep them out of gold.
        </Notice>
      )}
      <Lines label="Notes" lines={report.notes} total={report.note_count} />
      <Row>
        <ButtonLink href={pathOf(project, "documents")}>See the documents</ButtonLink>
        <ButtonLink href={pathOf(project)} variant="ghost">
          What comes next
        </ButtonLink>
      </Row>
    </>
  );
}

export function ExportResult({
  project,
  job,
  report,
}: {
  project: Project;
  job: Job;
  report: ExportReport;
}) {
  const format =
    EXPORT_FORMATS.find(({ value }) => value === report.format)?.label ?? report.format;
  return (
    <>
      <Row>
        {job.started_by !== null && (
          <ButtonLink
            download
            variant="primary"
            icon={<DownloadIcon />}
            href={`/api/projects/${project.id}/exports/${job.id}`}
          >
            Download {format}
          </ButtonLink>
        )}
        <p>
          {counted(report.documents, "document")} of the layer <strong>{report.layer}</strong>.
          {report.without_layer > 0 &&
            ` Not included: ${count(report.without_layer)} without that layer.`}
        </p>
      </Row>
      {report.open_questions > 0 && (
        <Notice tone="warning">Left out: {counted(report.open_questions, "open question")}.</Notice>
      )}
      {report.stale > 0 && (
        <Notice tone="warning">
          On {counted(report.stale, "document")}, gold is older than an annotator’s last change. Run
          the rules again to bring it up to date.
        </Notice>
      )}
      <Lines
        label={`What ${format} could not hold`}
        lines={report.notes}
        total={report.note_count}
      />
    </>
  );
}
