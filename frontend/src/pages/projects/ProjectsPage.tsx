import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { api, unwrap } from "../../api/client";
import type { ProjectSummary, User } from "../../api/types";
import { Badge } from "../../ui/Badge";
import { ButtonLink } from "../../ui/Button";
import { Card } from "../../ui/Card";
import { capitalised } from "../../ui/format";
import { FolderIcon, PlusIcon } from "../../ui/icons";
import { Page, Row } from "../../ui/Page";
import { Empty, Loaded } from "../../ui/states";
import { DemoLimit } from "../accounts/demo";
import { pathOf } from "../paths";
import styles from "./ProjectsPage.module.css";

export function ProjectsPage({ user }: { user: User }) {
  const query = useQuery({
    queryKey: ["projects", "list"],
    queryFn: () => unwrap(api.GET("/api/projects")),
  });
  const create = !user.is_demo && (
    <ButtonLink href="/projects/new" variant="primary" icon={<PlusIcon />}>
      New project
    </ButtonLink>
  );

  return (
    <Page title="Projects" actions={create}>
      <Loaded query={query}>
        {({ projects }) =>
          projects.length > 0 ? (
            <ul className={styles.projects}>
              {projects.map((project) => (
                <ProjectCard key={project.id} project={project} />
              ))}
            </ul>
          ) : (
            <Card>
              <Empty icon={<FolderIcon size={22} />} title="No projects yet">
                A project holds documents, a schema of labels, and the people who annotate. Start
                one with New project, or open the invitation link that a manager sent you.
              </Empty>
            </Card>
          )
        }
      </Loaded>
      {user.is_demo && <DemoLimit cannot="create projects" />}
    </Page>
  );
}

function ProjectCard({ project }: { project: ProjectSummary }) {
  return (
    <li>
      <h2>
        <Link href={pathOf(project)}>{project.name}</Link>
      </h2>
      <p>{project.description}</p>
      <Row>
        <Badge tone="accent">{capitalised(project.role)}</Badge>
        {project.schema_name && <Badge>{project.schema_name} schema</Badge>}
        {project.is_demo && <Badge tone="info">Demo</Badge>}
      </Row>
    </li>
  );
}
