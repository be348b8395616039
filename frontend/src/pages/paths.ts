import type { Project } from "../api/types";

export function pathOf(project: Pick<Project, "id">, ...parts: (string | number)[]): string {
  return ["/projects", project.id, ...parts].join("/");
}
