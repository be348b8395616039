import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Job, Project } from "../../api/types";
import { Button } from "../../ui/Button";
import { Card } from "../../ui/Card";
import { Dialog } from "../../ui/Dialog";
import { ClockIcon } from "../../ui/icons";
import { Page, Stack } from "../../ui/Page";
import { Empty, Loaded } from "../../ui/states";
import { Described, Table } from "../../ui/Table";
import { Pager, usePaging } from "../paging";
import { JobOutcome } from "./JobCard";
import { CancelButton, JobProgress, JobState, origin } from "./JobParts";
import { isUnfinished, JOB_TITLES, jobsQuery } from "./jobs";
import { summaryOf } from "./summary";

export function JobsPage({ project }: { project: Project }) {
  const paging = usePaging();
  const query = useQuery(jobsQuery(project.id, paging.after));
  const [opened, setOpened] = useState<Job>();

  return (
    <Page
      title="Jobs"
      intro="Work that takes a while runs on the server. It goes on when you leave the page."
    >
      <Card flush>
        <Loaded query={query}>
          {({ jobs, next }) =>
            jobs.length === 0 ? (
              <Empty icon={<ClockIcon size={22} />} title="No jobs yet">
                Imports, runs of the rules, training and exports will be listed here.
              </Empty>
            ) : (
              <>
                <Table
                  label="Jobs"
                  rows={jobs}
                  rowKey={({ id }) => id}
                  columns={[
                    {
                      heading: "Job",
                      width: "17rem",
                      cell: (job) => (
                        <Described name={JOB_TITLES[job.kind]}>{origin(job)}</Described>
                      ),
                    },
                    { heading: "State", width: "7rem", cell: (job) => <JobState job={job} /> },
                    {
                      heading: "Progress or result",
                      cell: (job) =>
                        isUnfinished(job) ? (
                          <JobProgress job={job} />
                        ) : (
                          <small className="muted">{summaryOf(job)}</small>
                        ),
                    },
                    {
                      heading: "Actions",
                      kind: "actions",
                      width: "7rem",
                      cell: (job) =>
                        isUnfinished(job) ? (
                          <CancelButton project={project} job={job} />
                        ) : (
                          <Button size="small" onClick={() => setOpened(job)}>
                            Details
                          </Button>
                        ),
                    },
                  ]}
                />
                <Pager paging={paging} next={next} />
              </>
            )
          }
        </Loaded>
      </Card>
      {opened && (
        <Dialog
          wide
          title={`${JOB_TITLES[opened.kind]}, ${origin(opened)}`}
          onClose={() => setOpened(undefined)}
        >
          <Stack>
            <JobOutcome project={project} job={opened} />
          </Stack>
        </Dialog>
      )}
    </Page>
  );
}
