/** The server's copy of each document's review, kept in the query cache. */

import { queryOptions, replaceEqualDeep } from "@tanstack/react-query";
import { api, ApiError, unwrap } from "../../../api/client";
import { queryClient } from "../../../api/queries";
import type { Review } from "../../../api/types";

export const REVIEW = "/api/projects/{project}/documents/{document}/review";

/** Long enough that a document which was preloaded just now is not fetched twice. */
const FRESH_MS = 2000;

const reviewsOf = (project: number) => ["projects", project, "review"];

/** A slow answer must not replace what a later one has brought. */
function newer(known: unknown, fetched: unknown): unknown {
  const [before, after] = [known as Review | undefined, fetched as Review];
  const isOutrun = before && after.version > 0 && before.version > after.version;
  return isOutrun ? before : replaceEqualDeep(before, after);
}

export const reviewQuery = (project: number, document: number) =>
  queryOptions({
    queryKey: [...reviewsOf(project), document],
    queryFn: (): Promise<Review> =>
      unwrap(api.GET(REVIEW, { params: { path: { project, document } } })),
    staleTime: FRESH_MS,
    structuralSharing: newer,
  });

/** Keeps the review that an answer brings. A conflict brings one too, and is thrown on. */
export async function keep(project: number, answer: Promise<Review>): Promise<void> {
  const learn = (review: Review) =>
    queryClient.setQueryData(reviewQuery(project, review.document.id).queryKey, review);
  try {
    learn(await answer);
  } catch (error) {
    if (isConflict(error)) learn((error.body as { review: Review }).review);
    throw error;
  }
}

export function isConflict(error: unknown): error is ApiError {
  return error instanceof ApiError && error.status === 409;
}

/** For a change to many documents. Those that are not open are loaded again before they show. */
export function reloadReviews(project: number): Promise<void> {
  const queryKey = reviewsOf(project);
  queryClient.removeQueries({ queryKey, type: "inactive" });
  return queryClient.invalidateQueries({ queryKey });
}
