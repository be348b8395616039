/** The cache, and the queries that the editor's route needs. */

import { QueryClient, queryOptions } from "@tanstack/react-query";
import { api, ApiError, identity, inProject, sessionEvents, unwrap } from "./client";

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      networkMode: "always",
      retry: (failures, error) => failures < 2 && error instanceof ApiError && error.status === 0,
    },
    mutations: { networkMode: "always" },
  },
});

export const sessionQuery = queryOptions({
  queryKey: ["session"],
  queryFn: async () => {
    const isFirst = queryClient.getQueryData(["session"]) === undefined;
    const session = await unwrap(api.GET("/api/session"));
    // Annotators are blind to each other, so nothing cached may outlive its user.
    if (!isFirst && session.user?.id !== identity.user) {
      queryClient.removeQueries({ queryKey: ["projects"] });
      identity.expired = !session.user;
    }
    identity.user = session.user?.id;
    return session;
  },
  staleTime: 10_000,
});

export function refreshSession(): Promise<void> {
  return queryClient.refetchQueries(sessionQuery);
}

export function refreshProject(project: number): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: ["projects", project] });
}

sessionEvents.addEventListener("lost", () => {
  void queryClient.refetchQueries(sessionQuery, { cancelRefetch: false });
});

/** Every key of a project's data starts with `["projects", id]`, so one call refreshes it all. */
export const projectQuery = (project: number) =>
  queryOptions({
    queryKey: ["projects", project],
    queryFn: () => unwrap(api.GET("/api/projects/{project}", inProject(project))),
    staleTime: 10_000,
  });

export const queueQuery = (project: number) =>
  queryOptions({
    queryKey: ["projects", project, "queue"],
    queryFn: () => unwrap(api.GET("/api/projects/{project}/queue", inProject(project))),
  });

export const workQuery = (project: number, document: number) =>
  queryOptions({
    queryKey: ["projects", project, "work", document],
    queryFn: () =>
      unwrap(
        api.GET("/api/projects/{project}/documents/{document}/work", {
          params: { path: { project, document } },
        }),
      ),
  });
