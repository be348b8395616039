import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, inProject, unwrap } from "../../api/client";
import type { Model, NewModel, Project, User } from "../../api/types";
import { Button } from "../../ui/Button";
import { Card } from "../../ui/Card";
import { Copyable } from "../../ui/Copyable";
import { Dialog } from "../../ui/Dialog";
import { counted, moment } from "../../ui/format";
import { SparkIcon } from "../../ui/icons";
import { ErrorNotice } from "../../ui/Notice";
import { Page, Stack } from "../../ui/Page";
import { Empty, Loaded } from "../../ui/states";
import { Described, Table } from "../../ui/Table";
import { ClassScores, ScoreBar } from "../agreement/Scores";
import { JobCard } from "../jobs/JobCard";
import { useJob } from "../jobs/jobs";
import { authorsQuery } from "../queries";
import { Evaluation } from "./Evaluation";
import { TrainingResult } from "./results";
import { TrainDialog } from "./TrainDialog";

export function ModelsPage({ project, user }: { project: Project; user: User }) {
  const query = useQuery({
    queryKey: ["projects", project.id, "models"],
    queryFn: () => unwrap(api.GET("/api/projects/{project}/models", inProject(project.id))),
  });
  const authors = useQuery(authorsQuery(project.id)).data ?? [];
  const training = useJob(project, "training", (body: NewModel) =>
    unwrap(api.POST("/api/projects/{project}/models", { ...inProject(project.id), body })),
  );
  const tagging = useJob(project, "preannotation", (model: number) =>
    unwrap(
      api.POST("/api/projects/{project}/preannotations", {
        ...inProject(project.id),
        body: { model },
      }),
    ),
  );
  const [isAsking, setIsAsking] = useState(false);
  const teachers = authors.filter(({ kind }) => kind !== "model");
  const isInstalled = query.data?.install_command === null;
  const latest = [tagging, training].sort((a, b) => (b.job?.id ?? 0) - (a.job?.id ?? 0));

  return (
    <Page
      title="Models"
      intro="Train a tagger on finished work, and let it suggest entities. Annotators accept or reject each one."
      actions={
        <Button
          variant="primary"
          icon={<SparkIcon />}
          disabled={!isInstalled || teachers.length === 0}
          onClick={() => setIsAsking(true)}
        >
          Train a model
        </Button>
      }
    >
      <Loaded query={query}>
        {(list) => (
          <>
            {list.install_command && (
              <Card
                title="Models need Flair, which is not installed"
                intro="Run this on the server, and start Twinmark again. Everything else works without it."
              >
                <Copyable text={list.install_command} />
              </Card>
            )}
            <Card flush>
              {list.models.length > 0 ? (
                <ModelTable
                  project={project}
                  models={list.models}
                  disabled={!isInstalled || tagging.busy}
                  onUse={tagging.start.mutate}
                />
              ) : (
                <Empty icon={<SparkIcon size={22} />} title="No models yet">
                  {teachers.length > 0
                    ? "Train one on gold, or on an annotator’s work."
                    : "A model needs annotations to learn from: submit some documents, or import gold."}{" "}
                  Models of other projects that you manage are listed here too.
                </Empty>
              )}
            </Card>
            {isAsking && (
              <TrainDialog
                user={user}
                list={list}
                layers={teachers}
                start={training.start}
                onClose={() => setIsAsking(false)}
                taken={list.models
                  .filter((model) => model.project === project.id)
                  .map(({ name }) => name)}
              />
            )}
          </>
        )}
      </Loaded>
      <ErrorNotice error={tagging.start.error} />
      {latest.map(
        ({ job, isOwn }) =>
          job && <JobCard key={job.kind} project={project} job={job} isOwn={isOwn} />,
      )}
      {authors.length > 1 && <Evaluation project={project} authors={authors} />}
    </Page>
  );
}

interface TableProps {
  project: Project;
  models: Model[];
  disabled: boolean;
  onUse: (model: number) => void;
}

function ModelTable({ project, models, disabled, onUse }: TableProps) {
  const [opened, setOpened] = useState<Model>();
  return (
    <>
      <Table
        label="Models"
        rows={models}
        rowKey={({ id }) => id}
        columns={[
          {
            heading: "Model",
            cell: (model) => (
              <Described name={model.name}>
                {model.recipe.name} recipe · {moment(model.created)}
              </Described>
            ),
          },
          {
            heading: "Learned from",
            cell: (model) => (
              <Described
                name={
                  model.project === project.id
                    ? model.layer
                    : `${model.layer} of ${model.project_name}`
                }
              >
                {counted(model.report.documents.train ?? 0, "document")},{" "}
                {counted(model.labels.length, "label")}
              </Described>
            ),
          },
          {
            heading: "Test F1, strict",
            kind: "number",
            cell: ({ report }) => <ScoreBar value={report.test.modes.S1T1?.micro_f1 ?? null} />,
          },
          {
            heading: "Actions",
            kind: "actions",
            width: "14rem",
            cell: (model) => (
              <>
                <Button
                  size="small"
                  variant="ghost"
                  aria-label={`Scores of ${model.name}`}
                  onClick={() => setOpened(model)}
                >
                  Scores
                </Button>{" "}
                <Button
                  size="small"
                  aria-label={`Pre-annotate with ${model.name}`}
                  disabled={disabled}
                  onClick={() => onUse(model.id)}
                >
                  Pre-annotate
                </Button>
              </>
            ),
          },
        ]}
      />
      {opened && (
        <Dialog wide title={`Scores of ${opened.name}`} onClose={() => setOpened(undefined)}>
          <Stack>
            <TrainingResult report={opened.report} />
            <ClassScores
              directed
              project={project}
              kinds={["entities"]}
              modes={opened.report.test.modes}
              sides={["In test", "Predicted"]}
            />
          </Stack>
        </Dialog>
      )}
    </>
  );
}
