/** The cache, and the queries that the editor's route needs. */

import { QueryClient, queryOptions } from "@tanstack/react-query";
import { api, ApiError, sessionEvents, unwrap } from "./client";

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
  queryFn: () => unwrap(api.GET("/api/session")),
  staleTime: 10_000,
});

sessionEvents.addEventListener("lost", () => {
  void queryClient.refetchQueries(sessionQuery, { cancelRefetch: false });
});

/** Every key of a project's data starts with `["projects", id]`, so one call refreshes it all. */
export const projectQuery = (project: number) =>
  queryOptions({
    queryKey: ["projects", project],
    queryFn: () => unwrap(api.GET("/api/projects/{project}", { params: { path: { project } } })),
    staleTime: 10_000,
  });

export const queueQuery = (project: number) =>
  queryOptions({
    queryKey: ["projects", project, "queue"],
    queryFn: () =>
      unwrap(api.GET("/api/projects/{project}/queue", { params: { path: { project } } })),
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
