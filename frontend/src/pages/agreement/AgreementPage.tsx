import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, inProject, unwrap } from "../../api/client";
import type { Agreement, PairAgreement, Project } from "../../api/types";
import { Card } from "../../ui/Card";
import { Select } from "../../ui/Field";
import { Figure, Figures } from "../../ui/Figures";
import { count, counted, score } from "../../ui/format";
import { AgreementIcon } from "../../ui/icons";
import { Notice } from "../../ui/Notice";
import { Page } from "../../ui/Page";
import { Empty, Loaded } from "../../ui/states";
import { Table } from "../../ui/Table";
import { Lines } from "../jobs/Lines";
import { MODES } from "./modes";
import { ClassScores, ModeTable, type ScoresProps } from "./Scores";

const titleOf = ({ a, b }: PairAgreement) => `${a} and ${b}`;

export function AgreementPage({ project }: { project: Project }) {
  const query = useQuery({
    queryKey: ["projects", project.id, "agreement"],
    queryFn: () => unwrap(api.GET("/api/projects/{project}/agreement", inProject(project.id))),
    refetchInterval: ({ state }) => (state.data?.pending ? 1_000 : 15_000),
  });
  const [chosen, setChosen] = useState("");
  const pairs = query.data?.pairs ?? [];
  const pair = pairs.length === 1 ? pairs[0] : pairs.find((pair) => titleOf(pair) === chosen);

  return (
    <Page
      title="Agreement"
      intro="How far annotators marked the same things, on the documents that both submitted. An F1 of 1 is full agreement, and 0 is none."
      actions={
        pairs.length > 1 && (
          <Select
            aria-label="Annotators"
            value={chosen}
            onChange={(event) => setChosen(event.target.value)}
          >
            <option value="">Mean of all {pairs.length} pairs</option>
            {pairs.map(titleOf).map((title) => (
              <option key={title} value={title}>
                {title}
              </option>
            ))}
          </Select>
        )
      }
    >
      <Loaded query={query}>
        {(agreement) => (
          <>
            {agreement.pending > 0 && (
              <Notice>
                {counted(agreement.pending, "document")} pending: the latest changes are still being
                counted.
              </Notice>
            )}
            {agreement.pairs.length > 0 ? (
              <Scores project={project} agreement={agreement} pair={pair} />
            ) : (
              <Card>
                <Empty icon={<AgreementIcon size={22} />} title="No shared documents">
                  Scores appear once two annotators have submitted the same document. Work done
                  elsewhere counts too: import each annotator’s files under their name.
                </Empty>
              </Card>
            )}
            <Lines
              label="Not counted, since their entities overlap too densely to be matched"
              lines={agreement.not_compared}
            />
          </>
        )}
      </Loaded>
    </Page>
  );
}

/** Without a `pair`, the mean over all of them. */
function Scores({
  project,
  agreement,
  pair,
}: {
  project: Project;
  agreement: Agreement;
  pair?: PairAgreement;
}) {
  const { documents, modes } = pair ?? agreement;
  const scores: ScoresProps = {
    modes,
    sides: pair ? [pair.a, pair.b] : ["First of pair", "Second of pair"],
  };
  const micro = (mode: string) => score(modes[mode]?.micro_f1);
  return (
    <>
      <Card>
        <Figures>
          <Figure
            label="Shared documents"
            value={documents}
            note={pair ? titleOf(pair) : `${agreement.pairs.length} pairs of annotators`}
          />
          <Figure
            label="Entities, strict"
            value={micro("S1T1")}
            note={`${micro("S0T0")} if any overlap counts`}
          />
          <Figure
            label="Relations, strict"
            value={micro("R1S1T1")}
            note={`${micro("R0S0T0")} if any link counts`}
          />
        </Figures>
      </Card>
      <Card
        flush
        title="The seven scores"
        intro={
          <>
            Micro F1 is twice the matches, divided by both annotators’ items. Macro F1 is the mean
            over the classes, so a rare class weighs as much as a common one.
            {!pair && " Counts are summed over the pairs, and scores are their mean."}
          </>
        }
      >
        <ModeTable kind="entities" {...scores} />
        <ModeTable kind="relations" {...scores} />
      </Card>
      {agreement.pairs.length > 1 && <Pairs pairs={agreement.pairs} />}
      <ClassScores project={project} kinds={["entities", "relations"]} {...scores} />
    </>
  );
}

function Pairs({ pairs }: { pairs: PairAgreement[] }) {
  return (
    <Card flush title="By pair" intro="Micro F1 in each mode.">
      <Table
        label="Scores by pair"
        rows={pairs}
        rowKey={titleOf}
        columns={[
          { heading: "Annotators", cell: titleOf },
          { heading: "Documents", kind: "number", cell: ({ documents }) => count(documents) },
          ...MODES.map(({ name }) => ({
            heading: name,
            kind: "number" as const,
            cell: ({ modes }: PairAgreement) => score(modes[name]?.micro_f1),
          })),
        ]}
      />
    </Card>
  );
}
