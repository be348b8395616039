import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { Route, Switch } from "wouter";
import { projectQuery, queryClient, sessionQuery, workQuery } from "./api/queries";
import type { User } from "./api/types";
import EditorPage from "./editor/EditorPage";
import { outboxOf } from "./editor/saving/outboxes";
import { ButtonLink } from "./ui/Button";
import { deferred } from "./ui/deferred";
import { ErrorState, Loaded, Loading } from "./ui/states";

// The editor is opened most often, so it comes with the first script and waits for no second one.
const Pages = deferred("pages", () => import("./pages/Pages"));

const EDITOR_PATH = /^\/projects\/(?<project>\d+)\/annotate(?:\/(?<document>\d+))?\/?$/;

/** Asks at once for everything that the first page needs, so that no request waits for another. */
export function preload(path: string): Promise<unknown> {
  const session = queryClient.prefetchQuery(sessionQuery);
  const ids = EDITOR_PATH.exec(path)?.groups;
  if (!ids) {
    Pages.preload();
    return session;
  }
  const project = Number(ids.project);
  return Promise.all([
    session,
    queryClient.prefetchQuery(projectQuery(project)),
    ids.document && queryClient.prefetchQuery(workQuery(project, Number(ids.document))),
  ]);
}

export function App() {
  const query = useQuery(sessionQuery);
  const userId = query.data?.user?.id;

  // Edits left by a closed tab or an expired sign-in are sent from whichever page opens next.
  useEffect(() => {
    if (userId !== undefined) outboxOf(userId);
  }, [userId]);

  return (
    <Loaded query={query}>
      {(session) => (
        <Switch key={session.user?.id}>
          {session.user && (
            <Route path={EDITOR_PATH}>{(ids) => <Editor user={session.user!} ids={ids} />}</Route>
          )}
          <Route>
            <Pages session={session} />
          </Route>
        </Switch>
      )}
    </Loaded>
  );
}

function Editor({ user, ids }: { user: User; ids: Record<string, string | undefined> }) {
  const { data: project, error } = useQuery(projectQuery(Number(ids.project)));
  const documentId = ids.document ? Number(ids.document) : undefined;
  if (project) return <EditorPage project={project} user={user} documentId={documentId} />;
  if (error)
    return <ErrorState error={error} action={<ButtonLink href="/">All projects</ButtonLink>} />;
  return <Loading />;
}
