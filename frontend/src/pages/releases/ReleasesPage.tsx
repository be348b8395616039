import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import type { Project, ReleaseList } from "../../api/types";
import { Badge } from "../../ui/Badge";
import { ButtonLink } from "../../ui/Button";
import { Card } from "../../ui/Card";
import { count, fileSize, moment } from "../../ui/format";
import { DownloadIcon, PackageIcon } from "../../ui/icons";
import { Page, Row } from "../../ui/Page";
import { Empty, Loaded } from "../../ui/states";
import { Described, Table } from "../../ui/Table";
import { useParameters } from "../parameters";
import { fileUrl, releasePath, releasesQuery } from "./queries";
import { ReleaseForm } from "./ReleaseForm";
import { ReleasePage } from "./ReleasePage";
import styles from "./Releases.module.css";

export function ReleasesPage({ project }: { project: Project }) {
  const chosen = Number(useParameters<"release">().read("release"));
  return chosen ? <ReleasePage project={project} id={chosen} /> : <AllReleases project={project} />;
}

function AllReleases({ project }: { project: Project }) {
  const found = useQuery(releasesQuery(project.id));
  const manages = project.role === "manager";
  return (
    <Page
      title="Releases"
      intro="A release freezes the corpus under a name, with every layer, the guidelines, the tables for a paper and a data card. It never changes, and annotators appear under pseudonyms."
    >
      <Loaded query={found}>
        {({ releases, current, obstacles }) => (
          <>
            {releases.length > 0 && <ReleaseTable {...{ project, releases, current }} />}
            {manages && <ReleaseForm project={project} obstacles={obstacles} />}
            {!manages && releases.length === 0 && (
              <Card>
                <Empty icon={<PackageIcon size={22} />} title="Nothing is released yet">
                  A manager can make a release once there is gold and no question is open.
                </Empty>
              </Card>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function ReleaseTable(props: { project: Project } & Omit<ReleaseList, "obstacles">) {
  const { project, releases, current } = props;
  return (
    <Card flush>
      <Table
        label="Releases"
        rows={releases}
        rowKey={({ id }) => id}
        columns={[
          {
            heading: "Release",
            cell: ({ id, name, created, by }) => (
              <Described name={<Link href={releasePath(project, id)}>{name}</Link>}>
                {moment(created)}
                {by && `, by ${by}`}
              </Described>
            ),
          },
          {
            heading: "Holds",
            cell: ({ id, withdrawn, has_text }) =>
              withdrawn ? (
                <Badge tone="danger">Withdrawn</Badge>
              ) : (
                <Row>
                  <Badge>{has_text ? "With text" : "No text"}</Badge>
                  {current.includes(id) && <Badge tone="success">Up to date</Badge>}
                </Row>
              ),
          },
          { heading: "Documents", kind: "number", cell: ({ documents }) => count(documents) },
          { heading: "Size", kind: "number", cell: ({ size }) => fileSize(size) },
          {
            heading: "Download",
            kind: "actions",
            cell: ({ id, name, withdrawn }) =>
              !withdrawn && (
                <div className={styles.actions}>
                  <ButtonLink
                    size="small"
                    href={releasePath(project, id)}
                    aria-label={`Tables and card of ${name}`}
                  >
                    Tables and card
                  </ButtonLink>
                  <ButtonLink
                    download
                    size="small"
                    icon={<DownloadIcon />}
                    href={fileUrl(project, id, "archive")}
                    aria-label={`Download ${name}`}
                  >
                    Download
                  </ButtonLink>
                </div>
              ),
          },
        ]}
      />
    </Card>
  );
}
