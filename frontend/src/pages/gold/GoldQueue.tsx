import { queryOptions, useQuery } from "@tanstack/react-query";
import { api, unwrap } from "../../api/client";
import type { GoldRow, GoldSummary, Project } from "../../api/types";
import { Badge } from "../../ui/Badge";
import { ButtonLink } from "../../ui/Button";
import { Card } from "../../ui/Card";
import { Choice } from "../../ui/Choice";
import { count, counted } from "../../ui/format";
import { Row } from "../../ui/Page";
import { Empty, Loaded } from "../../ui/states";
import { Table } from "../../ui/Table";
import { DocumentName } from "../DocumentName";
import { Pager, useFilter, usePaging } from "../paging";
import { pathOf } from "../paths";

/** The most pressing first: the queue opens on the first that has any document. */
function filtersOf(gold: GoldSummary) {
  const filters = [
    {
      value: "open",
      title: "Open questions",
      size: gold.with_open_questions,
      intro: "No rule may decide these, so a person does.",
    },
    {
      value: "opposites",
      title: "Opposites",
      size: gold.with_opposites,
      intro: "The annotators chose opposite relations, and the more frequent one won.",
    },
    {
      value: "stale",
      title: "Stale",
      size: gold.stale,
      intro: "An annotator changed these since the rules ran.",
    },
    {
      value: "all",
      title: "All",
      size: gold.with_gold - gold.imported,
      intro: "Every document that the rules have merged.",
    },
  ] as const;
  return filters.map((filter) => ({ ...filter, label: `${filter.title} · ${count(filter.size)}` }));
}

type Filter = ReturnType<typeof filtersOf>[number]["value"];

export const goldDocumentsQuery = (project: number, show: Filter, after?: number) =>
  queryOptions({
    queryKey: ["projects", project, "gold", "documents", show, after],
    queryFn: () =>
      unwrap(
        api.GET("/api/projects/{project}/gold/documents", {
          params: { path: { project }, query: { show, after } },
        }),
      ),
  });

export function GoldQueue({ project, gold }: { project: Project; gold: GoldSummary }) {
  const filters = filtersOf(gold);
  const [show, setShow] = useFilter(filters, filters.find(({ size }) => size > 0)?.value ?? "all");
  const paging = usePaging();

  const query = useQuery(goldDocumentsQuery(project.id, show, paging.after));

  return (
    <Card
      flush
      title="Queue"
      intro={filters.find(({ value }) => value === show)?.intro}
      actions={
        <Choice look="segments" label="Show" options={filters} value={show} onChange={setShow} />
      }
    >
      <Loaded query={query}>
        {({ documents, next }) => (
          <>
            {documents.length === 0 ? (
              <Empty title="No such documents" />
            ) : (
              <Table
                label="Queue"
                rows={documents}
                rowKey={({ id }) => id}
                columns={[
                  {
                    heading: "Document",
                    cell: ({ id, name, excerpt }) => (
                      <DocumentName
                        name={name}
                        excerpt={excerpt}
                        href={pathOf(project, "review", id)}
                      />
                    ),
                  },
                  { heading: "State", width: "14rem", cell: (row) => <State row={row} /> },
                  {
                    heading: "Review",
                    kind: "actions",
                    width: "6rem",
                    cell: ({ id, name }) => (
                      <ButtonLink
                        size="small"
                        href={pathOf(project, "review", id)}
                        aria-label={`Review ${name}`}
                      >
                        Review
                      </ButtonLink>
                    ),
                  },
                ]}
              />
            )}
            <Pager paging={paging} next={next} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

function State({ row }: { row: GoldRow }) {
  return (
    <Row>
      {row.open > 0 ? (
        <Badge tone="warning">{counted(row.open, "open question")}</Badge>
      ) : (
        <Badge tone="success">
          {row.questions > 0 ? "Settled by a person" : "Settled by rule"}
        </Badge>
      )}
      {row.opposites > 0 && <Badge tone="info">Opposites</Badge>}
      {row.stale && <Badge tone="danger">Stale</Badge>}
    </Row>
  );
}
