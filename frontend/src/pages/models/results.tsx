/** The reports of training and of pre-annotation. */

import type { PreannotationReport, Project, TrainingReport } from "../../api/types";
import { ButtonLink } from "../../ui/Button";
import { Figure, Figures } from "../../ui/Figures";
import { count, counted, listed, score } from "../../ui/format";
import { Notice } from "../../ui/Notice";
import { Row } from "../../ui/Page";
import { Lines } from "../jobs/Lines";
import { pathOf } from "../paths";

export function TrainingResult({ report }: { report: TrainingReport }) {
  const { train = 0, dev = 0, test = 0 } = report.documents;
  return (
    <>
      <Figures>
        <Figure label="Learned from" value={train} note="documents" />
        <Figure
          label="Dev F1, strict"
          value={score(report.dev.modes.S1T1?.micro_f1)}
          note={`on ${counted(dev, "document")}`}
        />
        <Figure
          label="Test F1, strict"
          value={score(report.test.modes.S1T1?.micro_f1)}
          note={`on ${counted(test, "unseen document")}`}
        />
      </Figures>
      <Lines label="Notes" lines={report.notes} />
    </>
  );
}

export function PreannotationResult({
  project,
  report,
}: {
  project: Project;
  report: PreannotationReport;
}) {
  const missing = Object.entries(report.missing_labels);
  return (
    <>
      <Notice tone="success">
        The model <strong>{report.layer}</strong> suggested{" "}
        {counted(report.entities, "entity", "entities")} in {counted(report.documents, "document")}.
        Annotators accept or reject them in the editor.
        {report.trained_on > 0 &&
          ` They get none on the ${counted(report.trained_on, "document")} that it learned from, where it would recite other people’s work.`}
        {report.kept_imported > 0 &&
          ` Imported suggestions were kept on ${counted(report.kept_imported, "document")}.`}
      </Notice>
      {missing.length > 0 && (
        <Notice tone="warning">
          This project’s schema lacks some of the model’s labels, so their predictions were left
          out: {listed(missing.map(([label, times]) => `${label} (${count(times)})`))}.
        </Notice>
      )}
      <Row>
        <ButtonLink href={pathOf(project, "annotate")}>Open the editor</ButtonLink>
      </Row>
    </>
  );
}
