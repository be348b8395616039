import { useLayoutEffect, useState, useSyncExternalStore } from "react";
import { navigate, useSearch } from "wouter/use-browser-location";
import type { Project, User } from "../../api/types";
import type { Span } from "../../text/offsets";
import { ButtonLink } from "../../ui/Button";
import { ErrorState, Loading } from "../../ui/states";
import { filterIn, queuePath, reviewPath } from "../gold/filter";
import { Desk } from "./desk/Desk";
import { useKeys } from "./desk/useKeys";
import { reloadReviews } from "./saving/reviews";
import { senderOf } from "./saving/senders";
import { Workbench } from "./Workbench";

/** The words that a link such as `?at=12-20` points at. */
function spanIn(search: string): Span | undefined {
  const [, start, end] = /[?&]at=(\d+)-(\d+)/.exec(search)?.map(Number) ?? [];
  return start! < end! ? [start!, end!] : undefined;
}

interface Props {
  project: Project;
  user: User;
  documentId: number;
}

/** It stays mounted from one document to the next, so that no key falls between them. */
export default function ReviewPage({ project, user, documentId }: Props) {
  const search = useSearch();
  const [desk] = useState(
    () =>
      new Desk({
        user,
        project: project.id,
        sender: senderOf(user.id),
        navigate: (document, filter) => navigate(reviewPath(project, document, filter)),
      }),
  );
  useLayoutEffect(() => {
    // The rules may have run since an earlier visit, and a key must never meet what that left.
    void reloadReviews(project.id);
    return () => desk.close();
  }, [desk, project.id]);
  useLayoutEffect(
    () => desk.open(documentId, filterIn(search), spanIn(search)),
    [desk, documentId, search],
  );
  useKeys(desk);

  const snapshot = useSyncExternalStore(desk.subscribe, desk.snapshot);
  const { review, error } = snapshot;
  return (
    <main>
      <title>{`Review ${review?.document.name ?? ""} · Twinmark`}</title>
      {review ? (
        <Workbench key={review.document.id} {...{ desk, snapshot, project, review }} />
      ) : error ? (
        <ErrorState
          error={error}
          onRetry={() => void reloadReviews(project.id)}
          action={<ButtonLink href={queuePath(project, desk.filter)}>Back to the queue</ButtonLink>}
        />
      ) : (
        <Loading />
      )}
    </main>
  );
}
