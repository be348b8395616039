/** Short names for what the server sends. A field that has its default is left out. */

export type Span = [number, number];
export type Origin = "person" | "suggestion" | "import" | "rule" | "model";
export type Attributes = Record<string, string | boolean>;
export type Role = "manager" | "adjudicator" | "annotator";

export interface Concept {
  id: string;
  name?: string;
}
export interface Entity {
  id: string;
  label: string;
  spans: Span[];
  attributes?: Attributes;
  concepts?: Concept[];
  notes?: string[];
  flagged?: boolean;
  origin?: Origin;
  confidence?: number | null;
}
export interface Relation {
  id: string;
  label: string;
  source: string;
  target: string;
  attributes?: Attributes;
  notes?: string[];
  flagged?: boolean;
  origin?: Origin;
  confidence?: number | null;
}
export interface Layer {
  entities?: Entity[];
  relations?: Relation[];
  rejected?: string[];
}

export type Operation =
  | { op: "add_entity"; entity: Entity }
  | ({ op: "change_entity"; id: string } & Partial<
      Pick<Entity, "label" | "spans" | "attributes" | "concepts" | "notes" | "flagged">
    >)
  | { op: "remove_entity"; id: string }
  | { op: "add_relation"; relation: Relation }
  | ({ op: "change_relation"; id: string } & Partial<
      Pick<Relation, "label" | "source" | "target" | "attributes" | "notes" | "flagged">
    >)
  | { op: "remove_relation"; id: string }
  | { op: "reject_suggestion"; id: string; rejected: boolean };

export interface Group {
  name: string;
  general?: string | null;
}
export interface EntityLabel {
  name: string;
  group?: string | null;
  colour?: string | null;
  key?: string | null;
  description?: string;
  requires?: string[];
}
export interface Pair {
  source: string[];
  target: string[];
}
export interface RelationLabel {
  name: string;
  pairs?: Pair[];
  opposite?: string | null;
  colour?: string | null;
  key?: string | null;
  description?: string;
}
export interface Attribute {
  name: string;
  entities?: string[];
  values?: string[];
  description?: string;
}
export interface Schema {
  name?: string;
  description?: string;
  inferred?: boolean;
  wildcard_entity?: string | null;
  vague_relation?: string | null;
  groups?: Group[];
  entities?: EntityLabel[];
  relations?: RelationLabel[];
  attributes?: Attribute[];
}

export interface User {
  id: number;
  username: string;
  is_admin: boolean;
  is_demo: boolean;
}
export interface Session {
  user: User | null;
  demo: { username: string; role: Role }[];
  needs_administrator: boolean;
}
export interface Project {
  id: number;
  name: string;
  role: Role;
  guideline: string;
  description: string;
  schema: Schema;
  ends: Record<string, Pair[]>;
}
export interface Queue {
  next: number | null;
  done: number;
  skipped: number;
  total: number;
}
export interface Document {
  id: number;
  name: string;
  text: string;
  meta: Record<string, unknown>;
}
export interface LayerState {
  version: number;
  state: "new" | "draft" | "submitted" | "skipped";
  skip_reason: string;
  body: Layer;
}
export interface Work {
  document: Document;
  layer: LayerState;
  suggestions: Layer;
  previous: number | null;
  next: number | null;
  queue: Queue;
}
export interface Edits {
  base_version: number;
  request_id: string;
  operations: Operation[];
  state?: "draft" | "submitted" | "skipped";
  skip_reason?: string;
}
export interface Saved {
  version: number;
  state: LayerState["state"];
}

interface Answer<Path, Result> {
  parameters: { path: Path };
  responses: { 200: { content: { "application/json": Result } } };
}
type InProject = { project: number };
type InDocument = { project: number; document: number };
export interface paths {
  "/api/session": { get: { responses: { 200: { content: { "application/json": Session } } } } };
  "/api/projects/{project}": { get: Answer<InProject, Project> };
  "/api/projects/{project}/queue": { get: Answer<InProject, Queue> };
  "/api/projects/{project}/documents/{document}/work": { get: Answer<InDocument, Work> };
  "/api/projects/{project}/documents/{document}/edits": {
    post: Answer<InDocument, Saved> & { requestBody: { content: { "application/json": Edits } } };
  };
}
