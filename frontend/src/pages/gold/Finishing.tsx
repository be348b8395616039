/** Taking many documents out of the queue in one step, and putting them back. */

import { useState } from "react";
import { api, inProject, unwrap } from "../../api/client";
import type { GoldSummary, Project, Selection } from "../../api/types";
import { Button } from "../../ui/Button";
import { count, counted } from "../../ui/format";
import { FormDialog } from "../../ui/FormDialog";
import { ErrorNotice, Notice } from "../../ui/Notice";
import { useChange } from "../queries";

const ACCEPTANCE = "/api/projects/{project}/gold/acceptance";

interface Props {
  project: Project;
  gold: GoldSummary;
  selection: Selection;
}

function finishWords({ field, value }: Selection, documents: number): string {
  if (field) return `Finish those of ${field}: ${value}`;
  return `Finish ${documents > 1 ? `all ${count(documents)}` : "it"}`;
}

export function FinishAgreed({ project, gold, selection }: Props) {
  const finish = useChange(project.id, () =>
    unwrap(
      api.POST("/api/projects/{project}/gold/finish", {
        ...inProject(project.id),
        body: selection,
      }),
    ),
  );
  return (
    <>
      <ErrorNotice error={finish.error} />
      {finish.data && (
        <Notice tone="success">
          Finished {counted(finish.data.documents, "document")} without differences.
        </Notice>
      )}
      {gold.agreed > 0 && (
        <Notice
          action={
            <Button size="small" busy={finish.isPending} onClick={() => finish.mutate()}>
              {finishWords(selection, gold.agreed)}
            </Button>
          }
        >
          There is nothing to decide in {counted(gold.agreed, "document")}
          {selection.field && " of the project"}: the annotators agree in full, or only one was
          asked.
        </Notice>
      )}
    </>
  );
}

/** Where the queue `showsFinished`, the way back is offered at any time. */
export function AcceptRules(props: Props & { showsFinished: boolean }) {
  const { project, gold, selection, showsFinished } = props;
  const [isAsking, setAsking] = useState(false);
  const [outcome, setOutcome] = useState<{ verb: "Finished" | "Reopened"; documents: number }>();
  const accept = useChange(
    project.id,
    () => unwrap(api.POST(ACCEPTANCE, { ...inProject(project.id), body: selection })),
    (result) => {
      setOutcome({ verb: "Finished", ...result });
      setAsking(false);
    },
  );
  const params = { path: { project: project.id }, query: selection };
  const reopen = useChange(
    project.id,
    () => unwrap(api.DELETE(ACCEPTANCE, { params })),
    (result) => setOutcome({ verb: "Reopened", ...result }),
  );
  const wayBack = (
    <Button size="small" busy={reopen.isPending} onClick={() => reopen.mutate()}>
      Reopen the unchecked
    </Button>
  );
  return (
    <>
      <ErrorNotice error={reopen.error} />
      {outcome ? (
        <Notice tone="success" action={outcome.verb === "Finished" && wayBack}>
          {outcome.verb} {counted(outcome.documents, "document")} that the rules settled.
        </Notice>
      ) : (
        showsFinished &&
        gold.finished > 0 && (
          <Notice tone="neutral" action={wayBack}>
            Documents that were finished by accepting the rules can go back to the queue together.
          </Notice>
        )
      )}
      {gold.ruled > 0 && (
        <Notice
          action={
            <Button size="small" onClick={() => setAsking(true)}>
              Accept the rules…
            </Button>
          }
        >
          Every difference is settled in {counted(gold.ruled, "document")}
          {selection.field && " of the project"}. Check them in the queue, or finish them as they
          stand.
        </Notice>
      )}
      {isAsking && (
        <FormDialog
          title="Accept what the rules decided?"
          action={finishWords(selection, gold.ruled)}
          change={accept}
          onSubmit={accept.mutate}
          onClose={() => setAsking(false)}
        >
          <p>
            Gold stays as it is, and later runs leave these documents alone until a layer changes. A
            release’s data card says how many nobody checked. You can reopen them together.
          </p>
          <p className="muted">
            Documents with a question, opposite relations, a flag or stale gold stay in the queue.
          </p>
        </FormDialog>
      )}
    </>
  );
}
