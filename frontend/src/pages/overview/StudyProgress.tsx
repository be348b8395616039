import { useQuery } from "@tanstack/react-query";
import type { Author, Member, Project } from "../../api/types";
import { Button, ButtonLink } from "../../ui/Button";
import { Card } from "../../ui/Card";
import { Figure, Figures } from "../../ui/Figures";
import { Loaded } from "../../ui/states";
import { pathOf } from "../paths";
import { authorsQuery, goldQuery, membersQuery } from "../queries";
import { hasRole } from "../roles";
import { CorpusCounts } from "./CorpusCounts";
import { Lead } from "./Lead";
import { nextStep, type Standing } from "./steps";
import { Tally } from "./Tally";

interface Props {
  project: Project;
  showLabels: () => void;
}

/** What managers and adjudicators see. */
export function StudyProgress(props: Props) {
  const { project } = props;
  const gold = useQuery(goldQuery(project.id));
  const authors = useQuery(authorsQuery(project.id));
  const members = useQuery(membersQuery(project.id));
  return (
    <Loaded query={gold}>
      {(gold) => (
        <Loaded query={authors}>
          {(authors) => (
            <Loaded query={members}>
              {(members) => <Study {...props} gold={gold} authors={authors} members={members} />}
            </Loaded>
          )}
        </Loaded>
      )}
    </Loaded>
  );
}

function Study({
  project,
  gold,
  authors,
  members,
  showLabels,
}: Props & Pick<Standing, "gold" | "authors"> & { members: Member[] }) {
  const labels = project.schema.entities?.length ?? 0;
  const step = nextStep({ gold, authors, members: members.length, labels });
  const people = submissions(authors, members);
  return (
    <>
      <Lead
        title={step.title}
        action={
          hasRole(project, step.role) &&
          (step.page ? (
            <ButtonLink variant="primary" size="large" href={pathOf(project, step.page)}>
              {step.action}
            </ButtonLink>
          ) : (
            <Button variant="primary" size="large" onClick={showLabels}>
              {step.action}
            </Button>
          ))
        }
      >
        {step.why}
      </Lead>
      {gold.documents > 0 && (
        <Card title="Progress">
          <Figures>
            <Figure label="Documents" value={gold.documents} />
            <Figure label="Ready for the rules" value={gold.ready} />
            <Figure label="With gold" value={gold.with_gold} />
            <Figure label="Open questions" value={gold.open_questions} />
          </Figures>
          {people.length > 0 && (
            <Tally
              label="Documents submitted"
              whole={gold.documents}
              rows={people.map(([name, submitted]) => ({ key: name, name, value: submitted }))}
            />
          )}
        </Card>
      )}
      {authors.length > 0 && <CorpusCounts project={project} authors={authors} />}
    </>
  );
}

/** Everyone who has submitted work, and the annotators who have yet to. */
function submissions(authors: Author[], members: Member[]): [string, number][] {
  const submitted = new Map<string, number>();
  for (const { username, role } of members) if (role === "annotator") submitted.set(username, 0);
  for (const author of authors)
    if (author.kind === "annotator") submitted.set(author.name, author.submitted);
  return [...submitted];
}
