import { useMutation } from "@tanstack/react-query";
import { api, unwrap } from "../../api/client";
import type { Job, Project } from "../../api/types";
import { Badge } from "../../ui/Badge";
import { Progress } from "../../ui/Bar";
import { Button } from "../../ui/Button";
import { moment, percent } from "../../ui/format";
import { ErrorNotice } from "../../ui/Notice";
import { JOB_TITLES, refreshJobs } from "./jobs";

const STATES = {
  queued: { label: "Waiting", tone: "neutral" },
  running: { label: "Running", tone: "info" },
  done: { label: "Done", tone: "success" },
  failed: { label: "Failed", tone: "danger" },
  cancelled: { label: "Cancelled", tone: "warning" },
} as const;

export function origin(job: Job): string {
  return job.started_by ? `${moment(job.created)} by ${job.started_by}` : moment(job.created);
}

export function JobState({ job }: { job: Job }) {
  const { label, tone } = STATES[job.state];
  return (
    <span role="status">
      <Badge tone={tone}>{label}</Badge>
    </span>
  );
}

export function JobProgress({ job }: { job: Job }) {
  const step = job.state === "queued" ? "Waiting for a free worker" : job.step || "Starting";
  return (
    <div>
      <Progress label={JOB_TITLES[job.kind]} done={job.done} total={job.total || null} />
      <small className="muted">
        {step}
        {job.total > 0 && ` · ${percent(job.done / job.total)}`}
      </small>
    </div>
  );
}

export function CancelButton({ project, job }: { project: Project; job: Job }) {
  const cancel = useMutation({
    mutationFn: () =>
      unwrap(
        api.POST("/api/projects/{project}/jobs/{job}/cancel", {
          params: { path: { project: project.id, job: job.id } },
        }),
      ),
    onSuccess: () => refreshJobs(project),
  });
  return (
    <>
      <ErrorNotice error={cancel.error} />
      <Button size="small" busy={cancel.isPending} onClick={() => cancel.mutate()}>
        Cancel
      </Button>
    </>
  );
}
