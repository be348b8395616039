import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useLocation } from "wouter";
import { api, unwrap } from "../../api/client";
import type { Schema, User } from "../../api/types";
import { Button, ButtonLink } from "../../ui/Button";
import { Card } from "../../ui/Card";
import { Choice } from "../../ui/Choice";
import { Field, Input } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { ErrorNotice } from "../../ui/Notice";
import { Page, Row } from "../../ui/Page";
import { Loaded } from "../../ui/states";
import { DemoLimit } from "../accounts/demo";
import { pathOf } from "../paths";
import { TomlFields } from "../TomlFields";
import { SchemaLabels } from "./SchemaLabels";

const OTHER_SOURCES = [
  { value: "own", label: "Your own", description: "A short TOML file that lists your labels." },
  {
    value: "inferred",
    label: "From the files",
    description: "Whatever labels the files that you import use.",
  },
];

const EXAMPLE = `name = "symptoms"

[[entities]]
name = "Drug"

[[entities]]
name = "Symptom"

[[relations]]
name = "causes"
pairs = [{ source = ["Drug"], target = ["Symptom"] }]
`;

export function NewProjectPage({ user }: { user: User }) {
  const query = useQuery({ queryKey: ["schemas"], queryFn: () => unwrap(api.GET("/api/schemas")) });
  return (
    <Page
      title="New project"
      intro="Name it and choose its labels. Documents and people come next."
    >
      {user.is_demo ? (
        <DemoLimit cannot="create projects" />
      ) : (
        <Loaded query={query}>{({ schemas }) => <ProjectForm schemas={schemas} />}</Loaded>
      )}
    </Page>
  );
}

function ProjectForm({ schemas }: { schemas: Schema[] }) {
  const [, navigate] = useLocation();
  const sources = [
    ...schemas.map(({ name = "", description }) => ({ value: name, label: name, description })),
    ...OTHER_SOURCES,
  ];
  const [name, setName] = useState("");
  const [description, setDescription] = useState("");
  const [source, setSource] = useState(sources[0]!.value);
  const [toml, setToml] = useState(EXAMPLE);
  const builtIn = schemas.find((schema) => schema.name === source);

  const create = useMutation({
    mutationFn: () =>
      unwrap(
        api.POST("/api/projects", {
          body: { name, description, schema: builtIn?.name, toml: source === "own" ? toml : null },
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
      <Card>
        <Choice label="Schema" options={sources} value={source} onChange={setSource} />
        {builtIn && <SchemaLabels schema={builtIn} />}
        {source === "own" && (
          <TomlFields
            label="Schema file"
            hint="A label may also have a description, a colour and a key. A relation without pairs joins any two entities."
            toml={toml}
            onChange={setToml}
          />
        )}
        {source === "inferred" && (
          <p className="muted">
            Choose this for a corpus that is annotated already. A brat <code>annotation.conf</code>{" "}
            is used if it is among the files. Otherwise any relation may join any two entities, and
            later imports can add labels.
          </p>
        )}
      </Card>
      <ErrorNotice error={create.error} />
      <Row>
        <Button type="submit" variant="primary" busy={create.isPending}>
          Create project
        </Button>
        <ButtonLink href="/" variant="ghost">
          Cancel
        </ButtonLink>
      </Row>
    </Form>
  );
}
