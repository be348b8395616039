import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap } from "../../../api/client";
import type { Author, Project } from "../../../api/types";
import { Card } from "../../../ui/Card";
import { count, counted } from "../../../ui/format";
import { actionColumn, Table } from "../../../ui/Table";
import { authorsQuery } from "../../queries";
import { Removal } from "../../Removal";
import { KINDS } from "./ImportResult";

export function ImportedLayers({ project }: { project: Project }) {
  const authors = useQuery(authorsQuery(project.id)).data?.filter(({ imported }) => imported) ?? [];
  const [leaving, setLeaving] = useState<Author>();
  if (authors.length === 0) return null;
  return (
    <Card
      flush
      title="Imported layers"
      intro="The rules never overwrite imported gold. Remove a layer that came in by mistake."
    >
      <Table
        label="Imported layers"
        rows={authors}
        rowKey={({ name }) => name}
        columns={[
          { heading: "Layer", cell: ({ name }) => name },
          { heading: "Whose", cell: ({ kind }) => KINDS[kind] },
          { heading: "Documents", kind: "number", cell: ({ imported }) => count(imported) },
          actionColumn("Remove", ({ name }: Author) => `the layer ${name}`, setLeaving),
        ]}
      />
      {leaving && (
        <Removal
          project={project}
          title={`Remove ${leaving.name} from ${counted(leaving.imported, "document")}?`}
          remove={() =>
            unwrap(
              api.DELETE("/api/projects/{project}/imported-layers", {
                params: { path: { project: project.id }, query: { layer: leaving.name } },
              }),
            )
          }
          onClose={() => setLeaving(undefined)}
        >
          The documents stay, and so does all work done in Twinmark. Only importing the files again
          brings the layer back.
        </Removal>
      )}
    </Card>
  );
}
