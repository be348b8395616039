import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { api, inProject, unwrap } from "../../api/client";
import type { Author, Project } from "../../api/types";
import { Button } from "../../ui/Button";
import { Card } from "../../ui/Card";
import { Choice } from "../../ui/Choice";
import { Field } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { counted } from "../../ui/format";
import { DownloadIcon } from "../../ui/icons";
import { ErrorNotice, Notice } from "../../ui/Notice";
import { Page, Row } from "../../ui/Page";
import { Empty, Loaded } from "../../ui/states";
import { JobCard } from "../jobs/JobCard";
import { useJob } from "../jobs/jobs";
import { chosenLayer, LayerSelect } from "../LayerSelect";
import { pathOf } from "../paths";
import { authorsQuery, goldQuery } from "../queries";
import { EXPORT_FORMATS } from "./results";

export function ExportPage({ project }: { project: Project }) {
  const query = useQuery(authorsQuery(project.id));
  return (
    <Page
      title="Export"
      intro="Download gold or any other layer. Whatever a format cannot hold is listed, never lost in silence."
    >
      <Loaded query={query}>
        {(authors) =>
          authors.length > 0 ? (
            <ExportForm project={project} authors={authors} />
          ) : (
            <Card>
              <Empty icon={<DownloadIcon size={22} />} title="Nothing to export yet">
                A layer can be exported once someone has submitted a document, or annotations were
                imported.
              </Empty>
            </Card>
          )
        }
      </Loaded>
    </Page>
  );
}

function ExportForm({ project, authors }: { project: Project; authors: Author[] }) {
  const [format, setFormat] = useState("brat");
  const [wanted, setWanted] = useState<string>();
  const layer = chosenLayer(authors, wanted)!;
  const open = useQuery(goldQuery(project.id)).data?.open_questions ?? 0;
  const { start, job, isOwn, busy } = useJob(project, "export", () =>
    unwrap(
      api.POST("/api/projects/{project}/exports", {
        ...inProject(project.id),
        body: { format, layer: layer.name },
      }),
    ),
  );

  return (
    <>
      <Form onSubmit={start.mutate}>
        <Card>
          <Choice label="Format" options={EXPORT_FORMATS} value={format} onChange={setFormat} />
          <Field label="Layer">
            <LayerSelect authors={authors} value={layer.name} onChange={setWanted} />
          </Field>
          {layer.kind === "gold" && open > 0 && (
            <Notice tone="warning">
              Gold has {counted(open, "open question")}, which the export leaves out.{" "}
              <Link href={pathOf(project, "gold")}>Settle first</Link>
            </Notice>
          )}
          <ErrorNotice error={start.error} />
          <Row>
            <Button type="submit" variant="primary" busy={busy}>
              Export
            </Button>
          </Row>
        </Card>
      </Form>
      <JobCard project={project} job={job} isOwn={isOwn} />
    </>
  );
}
