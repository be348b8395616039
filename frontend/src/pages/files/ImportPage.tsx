import { useQuery } from "@tanstack/react-query";
import { useId, useState } from "react";
import type { Job, Project } from "../../api/types";
import { upload } from "../../api/upload";
import { Button } from "../../ui/Button";
import { Card } from "../../ui/Card";
import { Choice } from "../../ui/Choice";
import { Checkbox, Field, Input, Select } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { percent } from "../../ui/format";
import { ErrorNotice } from "../../ui/Notice";
import { Columns, Page, Row } from "../../ui/Page";
import { JobCard } from "../jobs/JobCard";
import { useJob } from "../jobs/jobs";
import { authorsQuery, fieldsQuery, membersQuery } from "../queries";
import { FilePicker } from "./FilePicker";
import { ImportedLayers } from "./ImportedLayers";
import type { Picked } from "./picked";

const PURPOSES = [
  {
    value: "documents",
    label: "Documents",
    description: "Only the texts, for your annotators to work on.",
  },
  {
    value: "annotator",
    label: "One annotator’s work",
    description: "To compare with others and merge into gold.",
  },
  { value: "gold", label: "Gold", description: "Finished annotations, to train on or export." },
  { value: "model", label: "A model’s output", description: "Shown to everyone as suggestions." },
] as const;

const FORMATS = {
  "": "Recognise it from the files",
  text: "Plain text",
  brat: "brat standoff",
  jsonl: "Twinmark’s JSONL",
  bear: "BEAR’s JSONL",
};

export function ImportPage({ project }: { project: Project }) {
  const [picked, setPicked] = useState<Picked>(new Map());
  const [purpose, setPurpose] = useState<(typeof PURPOSES)[number]["value"]>("documents");
  const [author, setAuthor] = useState("");
  const [format, setFormat] = useState("");
  const [round, setRound] = useState("");
  const [replace, setReplace] = useState(false);
  const [sent, setSent] = useState(0);

  const { start, job, isOwn, busy } = useJob(project, "import", async () => {
    const form = new FormData();
    for (const [path, file] of picked) {
      form.append("files", file);
      form.append("paths", path);
    }
    if (format) form.set("format", format);
    if (round.trim()) form.set("round", round);
    if (purpose === "documents") {
      form.set("documents_only", "true");
    } else {
      form.set("layer", purpose === "gold" ? "gold" : author);
      form.set("suggestions", `${purpose === "model"}`);
      form.set("replace", `${replace}`);
    }
    setSent(0);
    const started = await upload<Job>(`/api/projects/${project.id}/imports`, form, setSent);
    setPicked(new Map());
    // The next files are likely someone else's, and would replace these under the same name.
    setAuthor("");
    return started;
  });

  return (
    <Page
      title="Import"
      intro="An import is stored whole or not at all. Documents that the project has already are matched by their id, which for a text file is its name."
    >
      <Form onSubmit={start.mutate}>
        <Card>
          <FilePicker picked={picked} onChange={setPicked} />
          <Choice label="Import as" options={PURPOSES} value={purpose} onChange={setPurpose} />
          <Columns>
            {purpose === "annotator" && (
              <AnnotatorField project={project} value={author} onChange={setAuthor} />
            )}
            {purpose === "model" && (
              <Field label="Model’s name">
                <Input
                  required
                  value={author}
                  onChange={(event) => setAuthor(event.target.value)}
                />
              </Field>
            )}
            <RoundField project={project} value={round} onChange={setRound} />
            <Field label="Format">
              <Select value={format} onChange={(event) => setFormat(event.target.value)}>
                {Object.entries(FORMATS).map(([value, title]) => (
                  <option key={value} value={value}>
                    {title}
                  </option>
                ))}
              </Select>
            </Field>
          </Columns>
          {purpose !== "documents" && (
            <Checkbox
              label="Replace work in this layer that was done in Twinmark"
              checked={replace}
              onChange={(event) => setReplace(event.target.checked)}
            />
          )}
          <ErrorNotice error={start.error} />
          <Row>
            <Button type="submit" variant="primary" disabled={picked.size === 0} busy={busy}>
              Import
            </Button>
            {start.isPending && <span className="muted">Uploading · {percent(sent)}</span>}
          </Row>
        </Card>
      </Form>
      <JobCard project={project} job={job} isOwn={isOwn} />
      <ImportedLayers project={project} />
    </Page>
  );
}

interface NameProps {
  project: Project;
  value: string;
  onChange: (name: string) => void;
}

function AnnotatorField({ project, ...control }: NameProps) {
  const authors = useQuery(authorsQuery(project.id)).data ?? [];
  const members = useQuery(membersQuery(project.id)).data ?? [];
  const names = new Set([
    ...authors.filter(({ kind }) => kind === "annotator").map(({ name }) => name),
    ...members.map(({ username }) => username),
  ]);
  return (
    <Field
      label="Annotator’s name"
      hint="Any name. A member’s username makes it that member’s own work."
    >
      <NameInput required known={[...names]} {...control} />
    </Field>
  );
}

function RoundField({ project, ...control }: NameProps) {
  const rounds = useQuery(fieldsQuery(project.id)).data?.find(({ name }) => name === "round");
  return (
    <Field label="Round" hint="Optional, such as “pilot” or “2”. Agreement is followed by round.">
      <NameInput known={rounds?.values ?? []} {...control} />
    </Field>
  );
}

function NameInput({
  known,
  onChange,
  ...rest
}: Omit<NameProps, "project"> & { known: string[]; required?: boolean }) {
  const list = useId();
  return (
    <>
      <Input list={list} onChange={(event) => onChange(event.target.value)} {...rest} />
      <datalist id={list}>
        {known.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}
