import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useLocation } from "wouter";
import { api, unwrap } from "../../api/client";
import type { User } from "../../api/types";
import { Button, ButtonLink } from "../../ui/Button";
import { Card } from "../../ui/Card";
import { Field, Input } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { ErrorNotice } from "../../ui/Notice";
import { Page, Row } from "../../ui/Page";
import { DemoLimit } from "../accounts/demo";
import { pathOf } from "../paths";
import { useSchemaPicker } from "./SchemaPicker";

export function NewProjectPage({ user }: { user: User }) {
  return (
    <Page
      title="New project"
      intro="Name it and choose its labels. Documents and people come next."
    >
      {user.is_demo ? <DemoLimit cannot="create projects" /> : <ProjectForm />}
    </Page>
  );
}

function ProjectForm() {
  const [, navigate] = useLocation();
  const [name, setName] = useState("");
  const [description, setDescription] = useState("");
  const { picker, choice, isReady } = useSchemaPicker();

  const create = useMutation({
    mutationFn: () =>
      unwrap(
        api.POST("/api/projects", {
          body: { name, description, ...choice },
        }),
      ),
    onSuccess: (project) => navigate(pathOf(project)),
  });

  return (
    <Form onSubmit={create.mutate}>
      <Card>
        <Field label="Name">
          <Input
            required
            autoFocus
            maxLength={100}
            value={name}
            onChange={(event) => setName(event.target.value)}
          />
        </Field>
        <Field label="Description" hint="Optional. Members see it on the overview.">
          <Input value={description} onChange={(event) => setDescription(event.target.value)} />
        </Field>
      </Card>
      <Card>{picker}</Card>
      <ErrorNotice error={create.error} />
      <Row>
        <Button type="submit" variant="primary" disabled={!isReady} busy={create.isPending}>
          Create project
        </Button>
        <ButtonLink href="/" variant="ghost">
          Cancel
        </ButtonLink>
      </Row>
    </Form>
  );
}
