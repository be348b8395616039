import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Project, StudyProgress as Standing } from "../../api/types";
import { Progress } from "../../ui/Bar";
import { Button, ButtonLink } from "../../ui/Button";
import { Card } from "../../ui/Card";
import { Figure, Figures } from "../../ui/Figures";
import { count, counted } from "../../ui/format";
import { Notice } from "../../ui/Notice";
import { Row } from "../../ui/Page";
import { Loaded, Loading } from "../../ui/states";
import { pathOf } from "../paths";
import { authorsQuery } from "../queries";
import { releasesQuery } from "../releases/queries";
import { hasRole } from "../roles";
import { People } from "../study/People";
import { progressQuery } from "../study/queries";
import { CorpusCounts } from "./CorpusCounts";
import { Lead } from "./Lead";
import { Pace } from "./Pace";
import { hasAllGold, lastRelease, nextStep, type Way } from "./steps";

/** Counting by class reads a whole layer, so a larger project is counted only when asked. */
const COUNTED_UNASKED = 20_000;

interface Props {
  project: Project;
  showLabels: () => void;
}

/** What managers and adjudicators see. */
export function StudyProgress(props: Props) {
  return (
    <Loaded query={useQuery(progressQuery(props.project.id))}>
      {(progress) => (
        <>
          <NextStep {...props} progress={progress} />
          <GoldInQueues project={props.project} progress={progress} />
          {progress.documents > 0 && <Work progress={progress} />}
          <Counts project={props.project} isLarge={progress.documents > COUNTED_UNASKED} />
        </>
      )}
    </Loaded>
  );
}

function NextStep({ project, showLabels, progress }: Props & { progress: Standing }) {
  const { data, isLoading } = useQuery({
    ...releasesQuery(project.id),
    enabled: hasAllGold(progress) && progress.stale + progress.open_questions === 0,
    // It counts all of gold.
    ...(progress.documents > COUNTED_UNASKED && { refetchInterval: false }),
  });
  if (isLoading) return <Loading />;
  const step = nextStep(progress, project.schema.entities?.length ?? 0, data && lastRelease(data));
  function button({ page, action, role }: Way, variant: "primary" | "secondary") {
    if (!hasRole(project, role)) return null;
    return page ? (
      <ButtonLink variant={variant} size="large" href={pathOf(project, page)}>
        {action}
      </ButtonLink>
    ) : (
      <Button variant={variant} size="large" onClick={showLabels}>
        {action}
      </Button>
    );
  }
  return (
    <Lead
      title={step.title}
      isDone={step.isDone}
      action={
        <>
          {step.otherwise && button(step.otherwise, "secondary")}
          {button(step, "primary")}
        </>
      }
    >
      {step.why}
    </Lead>
  );
}

/** Where all gold is imported, annotating beside it can only be meant as a test. */
function GoldInQueues({ project, progress }: { project: Project; progress: Standing }) {
  const { plan, team, imported_gold } = progress;
  if (plan || !team || !imported_gold || hasAllGold(progress)) return null;
  const action = hasRole(project, "manager") && (
    <ButtonLink size="small" href={pathOf(project, "assigning")}>
      Set a plan
    </ButtonLink>
  );
  return (
    <Notice tone="neutral" action={action}>
      Annotators also get the {counted(imported_gold, "document")} with imported gold. Their work
      there can be scored against it, but makes no gold. A plan leaves those documents out.
    </Notice>
  );
}

function Work({ progress }: { progress: Standing }) {
  const { asked, submitted, a_day, days_left } = progress;
  const people = progress.authors.filter(({ kind }) => kind === "annotator");
  // The first day is still going on, so it gives no pace to forecast from.
  const hasPace = progress.days.slice(0, -1).some((day) => day.submitted > 0);
  return (
    <Card
      title="Progress"
      intro={`A layer is one annotator’s work on one document.${progress.rounds.length > 0 ? " Training documents are not counted here." : ""}`}
    >
      <Figures>
        <Figure label="Documents" value={progress.documents} />
        <Figure label="Layers submitted" value={submitted} note={`of ${count(asked)} needed`} />
        <Figure
          label="Layers a day"
          value={a_day ? count(Math.round(10 * a_day) / 10) : "–"}
          note={
            days_left === null || !hasPace ? undefined : `about ${counted(days_left, "day")} to go`
          }
        />
        <Figure label="Ready for the rules" value={progress.ready} />
        <Figure label="With gold" value={progress.with_gold} />
        <Figure label="Open questions" value={progress.open_questions} />
      </Figures>
      {asked > 0 && (
        <Progress label="Layers submitted" done={Math.min(submitted, asked)} total={asked} />
      )}
      {hasPace && <Pace days={progress.days} />}
      {people.length > 0 && <People people={people} />}
    </Card>
  );
}

function Counts({ project, isLarge }: { project: Project; isLarge: boolean }) {
  const [isAsked, setAsked] = useState(false);
  const enabled = isAsked || !isLarge;
  const { data } = useQuery({
    ...authorsQuery(project.id),
    enabled,
    ...(isLarge && { refetchInterval: false }),
  });
  const authors = data?.filter(({ submitted }) => submitted > 0) ?? [];
  if (enabled) return authors.length > 0 && <CorpusCounts project={project} authors={authors} />;
  return (
    <Row>
      <Button onClick={() => setAsked(true)}>Count by class</Button>
    </Row>
  );
}
