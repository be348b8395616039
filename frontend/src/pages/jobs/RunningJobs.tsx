import { useQuery } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { refreshProject } from "../../api/queries";
import type { Project } from "../../api/types";
import { ButtonLink } from "../../ui/Button";
import { percent } from "../../ui/format";
import { Spinner } from "../../ui/Spinner";
import { pathOf } from "../paths";
import { isUnfinished, JOB_TITLES, jobsQuery } from "./jobs";

/** Shows what the workers are doing, and refreshes the project's data whenever a job ends. */
export function RunningJobs({ project }: { project: Project }) {
  const jobs = useQuery(jobsQuery(project.id)).data?.jobs;
  const ended = jobs
    ?.filter((job) => !isUnfinished(job))
    .map(({ id }) => id)
    .join();
  const seen = useRef(ended);

  useEffect(() => {
    if (seen.current !== undefined && seen.current !== ended) void refreshProject(project.id);
    seen.current = ended;
  }, [ended, project.id]);

  const unfinished = jobs?.filter(isUnfinished) ?? [];
  const job = unfinished.at(-1);
  if (!job) return null;
  return (
    <ButtonLink href={pathOf(project, "jobs")} size="small" icon={<Spinner />}>
      {JOB_TITLES[job.kind]}
      {job.total > 0 && ` ${percent(job.done / job.total)}`}
      {unfinished.length > 1 && ` and ${unfinished.length - 1} more`}
    </ButtonLink>
  );
}
