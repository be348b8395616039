import type { Project, Role } from "../api/types";

/** Each role may do all that those before it may. */
export const ROLES: Record<Role, string> = {
  annotator: "Marks entities and relations, blind to everyone else’s work.",
  adjudicator: "Sees agreement, settles open questions and exports gold.",
  manager: "Sets up the project and its people, and can do everything.",
};

export const ROLE_NAMES = Object.keys(ROLES) as Role[];

export function hasRole(project: Project, needed: Role): boolean {
  return ROLE_NAMES.indexOf(project.role) >= ROLE_NAMES.indexOf(needed);
}
