import { useState } from "react";
import { api, inProject, unwrap } from "../../api/client";
import type { Plan, Project, StudyProgress } from "../../api/types";
import { Button } from "../../ui/Button";
import { Card } from "../../ui/Card";
import { Choice } from "../../ui/Choice";
import { Checkbox, Field, Input } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { counted } from "../../ui/format";
import { ErrorNotice, Notice } from "../../ui/Notice";
import { Columns, Row } from "../../ui/Page";
import { useChange } from "../queries";

const WAYS = [
  {
    value: "everyone",
    label: "Everyone gets every document",
    description:
      "Even those with imported gold. The rules merge the others once two people have submitted them.",
  },
  {
    value: "plan",
    label: "Share the documents out",
    description:
      "Each without imported gold goes to whoever asks next, and never to more people than you ask for.",
  },
] as const;

const NUMBERS = [
  {
    key: "annotators",
    label: "Annotators",
    min: 1,
    max: 20,
    hint: "How many get a document that overlaps.",
  },
  {
    key: "overlap",
    label: "Overlap in percent",
    min: 0,
    max: 100,
    hint: "The other documents get one annotator.",
  },
  {
    key: "seed",
    label: "Seed",
    min: 0,
    max: 2 ** 31 - 1,
    hint: "It picks the documents that overlap.",
  },
] as const;

export function PlanCard({ project, progress }: { project: Project; progress: StudyProgress }) {
  const { plan, team, asked, documents } = progress;
  const [way, setWay] = useState<"everyone" | "plan">(plan ? "plan" : "everyone");
  const [reviewers, setReviewers] = useState(plan?.reviewers ?? false);
  const [numbers, setNumbers] = useState({
    annotators: String(plan?.annotators ?? 2),
    overlap: String(plan?.overlap ?? 100),
    seed: String(plan?.seed ?? 1),
  });
  const save = useChange(project.id, (plan: Plan | null) =>
    unwrap(api.PUT("/api/projects/{project}/plan", { ...inProject(project.id), body: { plan } })),
  );
  const chosen = {
    annotators: Number(numbers.annotators),
    overlap: Number(numbers.overlap),
    seed: Number(numbers.seed),
    reviewers,
  };
  const needed = plan?.overlap === 0 ? 1 : (plan?.annotators ?? 0);
  return (
    <Card title="Plan">
      <Form onSubmit={() => save.mutate(way === "plan" ? chosen : null)}>
        <Choice label="Who gets a document" options={WAYS} value={way} onChange={setWay} />
        {way === "plan" && (
          <>
            <Columns>
              {NUMBERS.map(({ key, label, hint, ...limits }) => (
                <Field key={key} label={label} hint={hint}>
                  <Input
                    type="number"
                    required
                    {...limits}
                    value={numbers[key]}
                    onChange={({ target }) => setNumbers({ ...numbers, [key]: target.value })}
                  />
                </Field>
              ))}
            </Columns>
            <Checkbox
              label="Hand documents to adjudicators and managers too"
              checked={reviewers}
              onChange={({ target }) => setReviewers(target.checked)}
            />
          </>
        )}
        <ErrorNotice error={save.error} />
        {save.isSuccess && (
          <Notice tone="success">
            {plan
              ? `Saved. It asks for about ${counted(asked, "layer")} on ${counted(documents, "document")}.`
              : "Saved. Everyone gets every document."}
          </Notice>
        )}
        {team < needed && (
          <Notice tone="warning">
            The plan needs {counted(needed, "annotator")}, and the project has {team}. Invite more
            on the Members page.
          </Notice>
        )}
        <Row>
          <Button type="submit" variant="primary" busy={save.isPending}>
            Save the plan
          </Button>
        </Row>
      </Form>
    </Card>
  );
}
