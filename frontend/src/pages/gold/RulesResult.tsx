import { useQuery } from "@tanstack/react-query";
import type { AdjudicationReport, Project } from "../../api/types";
import { capitalised, count, counted } from "../../ui/format";
import { Notice } from "../../ui/Notice";
import { Described, Table } from "../../ui/Table";
import { Lines } from "../jobs/Lines";
import { goldQuery } from "../queries";

const FATES = {
  kept: "Kept",
  merged: "Merged",
  changed: "Changed",
  dropped: "Dropped",
  open: "Left open",
};

export function RulesResult({ project, report }: { project: Project; report: AdjudicationReport }) {
  const rules = useQuery(goldQuery(project.id)).data?.rules ?? {};
  const used = [...new Set([...Object.keys(rules), ...Object.keys(report.rules)])].filter(
    (rule) => rule in report.rules,
  );

  return (
    <>
      <Notice tone={report.dry_run ? "info" : "success"}>
        {report.dry_run
          ? "A dry run, so nothing was changed. The rules would make"
          : "The rules made"}{" "}
        gold for {counted(report.documents, "document")}:{" "}
        {counted(report.entities, "entity", "entities")} and {counted(report.relations, "relation")}
        , with {counted(report.open_questions, "question")} left for a person.
        {report.waiting > 0 &&
          ` Waiting for a second annotator: ${counted(report.waiting, "document")}.`}
        {report.imported_gold > 0 &&
          ` Left alone, since their gold was imported: ${counted(report.imported_gold, "document")}.`}
        {report.finished > 0 &&
          ` Left alone, since they are finished: ${counted(report.finished, "document")}.`}
      </Notice>
      <Lines label="Not merged" lines={report.not_merged} />
      {used.length > 0 && (
        <>
          <Table
            label="What each rule did"
            rows={used}
            rowKey={(rule) => rule}
            columns={[
              {
                heading: "Rule",
                cell: (rule) => <Described name={capitalised(rule)}>{rules[rule]}</Described>,
              },
              ...Object.entries(FATES).map(([fate, heading]) => ({
                heading,
                kind: "number" as const,
                width: "5.5rem",
                cell: (rule: string) => {
                  const items = report.rules[rule]?.[fate];
                  return items ? count(items) : <span className="muted">–</span>;
                },
              })),
            ]}
          />
          <small className="muted">
            The numbers count the annotators’ entities and relations. Kept and merged ones are in
            gold as they were marked, alone or with others. Changed ones have another span or label
            there. An item can meet more than one rule.
          </small>
        </>
      )}
    </>
  );
}
