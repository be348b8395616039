import { useQuery } from "@tanstack/react-query";
import { Fragment } from "react";
import { navigate, useSearch } from "wouter/use-browser-location";
import { api, inProject, unwrap } from "../../api/client";
import type { AdjudicationReport, GoldSummary, Project, User } from "../../api/types";
import { Card } from "../../ui/Card";
import { Figure, Figures } from "../../ui/Figures";
import { count, counted } from "../../ui/format";
import { ErrorNotice } from "../../ui/Notice";
import { Page } from "../../ui/Page";
import { Loaded } from "../../ui/states";
import { JobCard } from "../jobs/JobCard";
import { useJob } from "../jobs/jobs";
import { goldQuery } from "../queries";
import { senderOf } from "../review/saving/senders";
import { Unsaved } from "../review/saving/Unsaved";
import { SelectionPicker } from "../SelectionPicker";
import { type Filter, filterIn, queuePath } from "./filter";
import { AcceptRules, FinishAgreed } from "./Finishing";
import { GoldQueue } from "./GoldQueue";
import { RulesCard } from "./RulesCard";

export function GoldPage({ project, user }: { project: Project; user: User }) {
  const query = useQuery(goldQuery(project.id));
  const filter = filterIn(useSearch());
  const selection = { field: filter.field, value: filter.value };
  const change = (fields: Filter) =>
    navigate(queuePath(project, { ...filter, ...fields }), { replace: true });

  const { start, job, isOwn, busy } = useJob(project, "adjudication", (dry_run: boolean) => {
    const body = { dry_run, ...selection };
    return unwrap(
      api.POST("/api/projects/{project}/adjudications", { ...inProject(project.id), body }),
    );
  });
  // Once gold is made the queue is what matters, so the long report moves below it.
  const report = job?.state === "done" ? (job.result as AdjudicationReport) : undefined;
  const leads = isOwn && (!report || report.dry_run || report.not_merged.length > 0);
  const run = <JobCard project={project} job={job} isOwn={leads} />;

  return (
    <Page
      title="Gold"
      intro="Rules merge the annotators’ layers and settle what they can. You decide the rest, at one key each."
      actions={
        <SelectionPicker
          project={project}
          label="Documents"
          value={selection}
          onChange={({ field, value }) => change({ field, value })}
        />
      }
    >
      <Unsaved sender={senderOf(user.id)} filter={filter} />
      <ErrorNotice error={start.error} />
      <Loaded query={query}>
        {(gold) => (
          <>
            <Summary gold={gold} isNarrowed={selection.field !== undefined} />
            <RulesCard {...{ project, gold, selection, busy }} onRun={start.mutate} />
            {leads && run}
            <Fragment key={`${filter.field} ${filter.value}`}>
              <FinishAgreed {...{ project, gold, selection }} />
              <AcceptRules
                {...{ project, gold, selection }}
                showsFinished={filter.show === "finished"}
              />
            </Fragment>
            {gold.with_gold > gold.imported && (
              <GoldQueue {...{ project, gold, filter }} onChange={change} />
            )}
            {!leads && run}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Summary({ gold, isNarrowed }: { gold: GoldSummary; isNarrowed: boolean }) {
  const imported = gold.imported > 0 ? `, ${count(gold.imported)} imported` : "";
  return (
    <Card title={isNarrowed ? "The whole project" : undefined}>
      <Figures>
        <Figure
          label="Ready for the rules"
          value={`${count(gold.ready)}${gold.more_ready ? "+" : ""}`}
          note="not merged yet"
        />
        <Figure
          label="With gold"
          value={gold.with_gold}
          note={`of ${counted(gold.documents, "document")}${imported}`}
        />
        <Figure
          label="Open questions"
          value={gold.open_questions}
          note={`in ${counted(gold.with_open_questions, "document")}`}
        />
        <Figure
          label="Finished"
          value={gold.finished}
          note={`${count(gold.unfinished)} still in the queue`}
        />
        <Figure label="Stale" value={gold.stale} note="edited since the run" />
      </Figures>
    </Card>
  );
}
