import { useQuery } from "@tanstack/react-query";
import { api, inProject, unwrap } from "../../api/client";
import type { GoldSummary, Project } from "../../api/types";
import { Button, ButtonLink } from "../../ui/Button";
import { Card } from "../../ui/Card";
import { Figure, Figures } from "../../ui/Figures";
import { count, counted } from "../../ui/format";
import { GoldIcon, PlayIcon } from "../../ui/icons";
import { ErrorNotice } from "../../ui/Notice";
import { Page } from "../../ui/Page";
import { Empty, Loaded } from "../../ui/states";
import { JobCard } from "../jobs/JobCard";
import { useJob } from "../jobs/jobs";
import { pathOf } from "../paths";
import { goldQuery } from "../queries";
import { goldDocumentsQuery, GoldQueue } from "./GoldQueue";

export function GoldPage({ project }: { project: Project }) {
  const query = useQuery(goldQuery(project.id));
  const { start, job, isOwn, busy } = useJob(project, "adjudication", (dry_run: boolean) =>
    unwrap(
      api.POST("/api/projects/{project}/adjudications", {
        ...inProject(project.id),
        body: { dry_run },
      }),
    ),
  );
  const firstOpen = useQuery(goldDocumentsQuery(project.id, "open")).data?.documents[0];
  const run = <JobCard project={project} job={job} />;

  return (
    <Page
      title="Gold"
      intro="Rules merge the annotators’ layers, and ask a person about what they may not decide. Running them again never undoes an answer."
      actions={
        <>
          <Button
            disabled={busy}
            title="See what the rules would do, and change nothing"
            onClick={() => start.mutate(true)}
          >
            Dry run
          </Button>
          <Button
            variant={firstOpen ? "secondary" : "primary"}
            icon={<PlayIcon />}
            busy={busy}
            onClick={() => start.mutate(false)}
          >
            Run the rules
          </Button>
          {firstOpen && (
            <ButtonLink variant="primary" href={pathOf(project, "review", firstOpen.id)}>
              Settle questions
            </ButtonLink>
          )}
        </>
      }
    >
      <ErrorNotice error={start.error} />
      <Loaded query={query}>
        {(gold) => (
          <>
            <Summary gold={gold} />
            {isOwn && run}
            {gold.with_gold > gold.imported ? (
              <GoldQueue project={project} gold={gold} />
            ) : (
              !isOwn && <NothingMerged gold={gold} />
            )}
            {!isOwn && run}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Summary({ gold }: { gold: GoldSummary }) {
  const imported = gold.imported > 0 ? `, ${count(gold.imported)} imported` : "";
  return (
    <Card>
      <Figures>
        <Figure
          label="Ready for the rules"
          value={gold.ready}
          note="submitted twice, no gold yet"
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
        <Figure label="Stale" value={gold.stale} note="changed since the rules ran" />
      </Figures>
    </Card>
  );
}

function NothingMerged({ gold }: { gold: GoldSummary }) {
  return (
    <Card>
      <Empty
        icon={<GoldIcon size={22} />}
        title={
          gold.ready > 0
            ? `Ready to merge ${counted(gold.ready, "document")}`
            : "Nothing to merge yet"
        }
      >
        {gold.ready > 0
          ? "A dry run shows what each rule would keep, merge, drop or leave open, and changes nothing. Run the rules to make gold."
          : "The rules take documents that two annotators have submitted, and whose gold was not imported."}
      </Empty>
    </Card>
  );
}
