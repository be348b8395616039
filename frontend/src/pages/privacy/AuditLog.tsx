import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { api, unwrap } from "../../api/client";
import type { components } from "../../api/generated";
import type { Project } from "../../api/types";
import { Badge } from "../../ui/Badge";
import { Card } from "../../ui/Card";
import { Input, Select } from "../../ui/Field";
import { capitalised, moment } from "../../ui/format";
import { Empty, Loaded } from "../../ui/states";
import { Table, type Column } from "../../ui/Table";
import { Pager, usePaging } from "../paging";

type Entry = components["schemas"]["AuditRow"];
type Filter = Partial<Pick<Entry, "person" | "action" | "document" | "account">>;

const TONES = { viewed: "neutral", changed: "info", exported: "warning" } as const;
const NARROW = { width: "9.5rem" };

const WHO: Column<Entry> = { heading: "Who", width: "11rem", cell: ({ person }) => person };
const ACTION: Column<Entry> = {
  heading: "Action",
  width: "7rem",
  cell: ({ action }) => <Badge tone={TONES[action]}>{capitalised(action)}</Badge>,
};
const WHAT: Column<Entry> = { heading: "What", cell: ({ subject }) => subject };
const DOCUMENT: Column<Entry> = {
  heading: "Document",
  cell: ({ document }) => <bdi>{document}</bdi>,
};
const ACCOUNT: Column<Entry> = {
  heading: "Account",
  width: "11rem",
  cell: ({ account }) => account,
};
const WHEN: Column<Entry> = {
  heading: "When",
  width: "11rem",
  cell: ({ created }) => <span className="muted">{moment(created)}</span>,
};

/** A project's log, or without one, the changes to accounts. */
export function AuditLog({ project }: { project?: Project }) {
  const [filter, setFilter] = useState<Filter>({});
  const paging = usePaging();
  const wanted = { ...filter, after: paging.after };
  const query = useQuery({
    queryKey: project ? ["projects", project.id, "audit-log", wanted] : ["accounts", "log", wanted],
    queryFn: () =>
      unwrap(
        project
          ? api.GET("/api/projects/{project}/audit-log", {
              params: { path: { project: project.id }, query: wanted },
            })
          : api.GET("/api/audit-log", { params: { query: wanted } }),
      ),
    placeholderData: keepPreviousData,
    // Another person may sign in next.
    gcTime: 0,
  });

  const control = (name: keyof Filter) => ({
    style: NARROW,
    value: filter[name] ?? "",
    onChange({ target }: { target: { value: string } }) {
      setFilter({ ...filter, [name]: target.value });
      navigate(location.href, { replace: true, state: null });
    },
  });

  const title = project ? "Audit log" : "Changes to accounts";
  const columns = project ? [WHO, ACTION, WHAT, DOCUMENT, WHEN] : [ACCOUNT, WHAT, WHO, WHEN];

  return (
    <Card
      flush
      title={title}
      intro={project && "Repeated views and saves show once in ten minutes."}
      actions={
        project ? (
          <>
            <Input aria-label="Only this username" placeholder="Username" {...control("person")} />
            <Input aria-label="Only this id" placeholder="Document id" {...control("document")} />
            <Select aria-label="Only this action" {...control("action")}>
              <option value="">All actions</option>
              {Object.keys(TONES).map((action) => (
                <option key={action} value={action}>
                  {capitalised(action)}
                </option>
              ))}
            </Select>
          </>
        ) : (
          <Input aria-label="Only this account" placeholder="Account" {...control("account")} />
        )
      }
    >
      <Loaded query={query}>
        {({ entries, next }) => (
          <>
            {entries.length ? (
              <Table label={title} rows={entries} rowKey={({ id }) => id} columns={columns} />
            ) : (
              <Empty title="No such entries" />
            )}
            <Pager paging={paging} next={next} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
