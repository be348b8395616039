import { useQuery } from "@tanstack/react-query";
import { queueQuery } from "../../api/queries";
import type { Project, Queue } from "../../api/types";
import { Progress } from "../../ui/Bar";
import { ButtonLink } from "../../ui/Button";
import { Card } from "../../ui/Card";
import { Figure, Figures } from "../../ui/Figures";
import { counted } from "../../ui/format";
import { Loaded } from "../../ui/states";
import { pathOf } from "../paths";
import { Lead } from "./Lead";

/** What an annotator sees: their own work, and no trace of anyone else's. */
export function OwnProgress({ project }: { project: Project }) {
  return (
    <Loaded query={useQuery(queueQuery(project.id))}>
      {(queue) => (
        <>
          <OwnStep project={project} queue={queue} />
          <Card title="Your progress">
            <Figures>
              <Figure
                label="Submitted"
                value={queue.done}
                note={`of ${counted(queue.total, "document")}`}
              />
              <Figure label="To do" value={queue.total - queue.done - queue.skipped} />
              <Figure label="Skipped" value={queue.skipped} />
            </Figures>
            <Progress label="Documents submitted" done={queue.done} total={queue.total} />
          </Card>
        </>
      )}
    </Loaded>
  );
}

function OwnStep({ project, queue }: { project: Project; queue: Queue }) {
  if (queue.total === 0) {
    return (
      <Lead title="Wait for documents">
        A manager has yet to import them. Meanwhile, read the guideline.
      </Lead>
    );
  }
  if (queue.next === null) {
    return (
      <Lead
        title="You have finished"
        action={<ButtonLink href={pathOf(project, "documents")}>See your documents</ButtonLink>}
      >
        You can still open any document and correct it.
      </Lead>
    );
  }
  return (
    <Lead
      title={`Annotate ${counted(queue.total - queue.done - queue.skipped, "document")}`}
      action={
        <ButtonLink variant="primary" size="large" href={pathOf(project, "annotate", queue.next)}>
          {queue.done > 0 ? "Continue" : "Start"} annotating
        </ButtonLink>
      }
    >
      Select words to mark an entity, and drag from one entity to another to link them. Every edit
      is saved at once.
    </Lead>
  );
}
