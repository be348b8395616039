import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, inProject, unwrap } from "../../api/client";
import { refreshProject } from "../../api/queries";
import type { Project, User } from "../../api/types";
import { Button } from "../../ui/Button";
import { Card } from "../../ui/Card";
import { deferred } from "../../ui/deferred";
import { Field, Input, Textarea } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { PencilIcon } from "../../ui/icons";
import { ErrorNotice } from "../../ui/Notice";
import { Columns, Row } from "../../ui/Page";
import { hasRole } from "../roles";

const Markdown = deferred("markdown", () => import("../../editor/guideline/Markdown"));

type Texts = Pick<Project, "description" | "guideline">;

/** Unsaved words outlive a reload, a visit to another page, and an expired sign-in. */
function useDraft(key: string) {
  const [draft, setDraft] = useState(
    () => JSON.parse(sessionStorage.getItem(key) ?? "null") as Texts | null,
  );
  function keep(next: Texts | null) {
    sessionStorage.setItem(key, JSON.stringify(next));
    setDraft(next);
  }
  return [draft, keep] as const;
}

export function Guideline({ project, user }: { project: Project; user: User }) {
  const [draft, setDraft] = useDraft(`twinmark.guideline.${user.id}.${project.id}`);
  const edits = hasRole(project, "manager");
  const { description, guideline } = project;
  const save = useMutation({
    mutationFn: (body: Texts) =>
      unwrap(api.PATCH("/api/projects/{project}", { ...inProject(project.id), body })),
    onSuccess: () => refreshProject(project.id).then(() => setDraft(null)),
  });

  if (!draft) {
    return (
      <Card
        title="Guideline"
        actions={
          edits && (
            <Button
              size="small"
              icon={<PencilIcon />}
              onClick={() => setDraft({ description, guideline })}
            >
              Edit
            </Button>
          )
        }
      >
        {guideline ? (
          <Markdown source={guideline} />
        ) : (
          <p className="muted">
            There is no guideline yet.
            {edits && " Write what to mark and what to leave; annotators see it beside the text."}
          </p>
        )}
      </Card>
    );
  }
  return (
    <Card title="Guideline">
      <Form onSubmit={() => save.mutate(draft)}>
        <Field label="Project description">
          <Input
            value={draft.description}
            onChange={({ target }) => setDraft({ ...draft, description: target.value })}
          />
        </Field>
        <Columns>
          <Field
            label="Guideline in Markdown"
            hint="# makes a heading, - a list, and **two stars** make bold."
          >
            <Textarea
              autoFocus
              className="monospace"
              rows={18}
              value={draft.guideline}
              onChange={({ target }) => setDraft({ ...draft, guideline: target.value })}
            />
          </Field>
          <section aria-label="Preview">
            <p className="muted">Preview</p>
            <Markdown source={draft.guideline} />
          </section>
        </Columns>
        <ErrorNotice error={save.error} />
        <Row>
          <Button type="submit" variant="primary" busy={save.isPending}>
            Save
          </Button>
          <Button variant="ghost" onClick={() => setDraft(null)}>
            Discard changes
          </Button>
        </Row>
      </Form>
    </Card>
  );
}
