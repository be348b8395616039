import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap } from "../../api/client";
import type { Author, Evaluation as Result, Project } from "../../api/types";
import { Button } from "../../ui/Button";
import { Card } from "../../ui/Card";
import { Choice } from "../../ui/Choice";
import { count, counted } from "../../ui/format";
import { Notice } from "../../ui/Notice";
import { Row } from "../../ui/Page";
import { Empty, Loaded } from "../../ui/states";
import { ClassScores, ModeTable, type ScoresProps } from "../agreement/Scores";
import { Lines } from "../jobs/Lines";
import { LayerSelect } from "../LayerSelect";

const SCORERS = [
  { value: "twinmark", label: "Matched one to one" },
  { value: "n2c2", label: "As the n2c2 task counts" },
] as const;

type Scorer = (typeof SCORERS)[number]["value"];

/** It reads every document, so it runs only when asked. `layers` has at least one. */
export function Evaluation({ project, layers }: { project: Project; layers: Author[] }) {
  const [wanted, setWanted] = useState<string>();
  const [scorer, setScorer] = useState<Scorer>("twinmark");
  const [asked, setAsked] = useState<string>();
  const layer = wanted ?? (layers.find(({ kind }) => kind === "model") ?? layers[0]!).name;
  const query = useQuery({
    queryKey: ["projects", project.id, "evaluation", layer, scorer],
    queryFn: () =>
      unwrap(
        api.GET("/api/projects/{project}/evaluation", {
          params: { path: { project: project.id }, query: { layer, scorer } },
        }),
      ),
    enabled: asked === layer,
    refetchOnWindowFocus: false,
  });

  return (
    <>
      <Card
        title="Evaluate against gold"
        intro="Precision, recall and F1 of a model’s suggestions, or of an annotator’s work."
      >
        <Row>
          <LayerSelect
            aria-label="Layer to evaluate"
            authors={layers}
            value={layer}
            onChange={setWanted}
          />
          <Choice
            look="segments"
            label="Scorer"
            options={SCORERS}
            value={scorer}
            onChange={setScorer}
          />
          <Button onClick={() => (asked === layer ? void query.refetch() : setAsked(layer))}>
            Evaluate
          </Button>
        </Row>
        {scorer === "n2c2" && (
          <p className="muted">
            This scorer compares with published n2c2 figures. Its macro F1 is a mean over documents.
          </p>
        )}
      </Card>
      {asked === layer && (
        <Loaded query={query}>
          {(result) => <Scores project={project} layer={layer} result={result} />}
        </Loaded>
      )}
    </>
  );
}

function Scores({ project, layer, result }: { project: Project; layer: string; result: Result }) {
  if (result.documents === 0) {
    return (
      <Card>
        <Empty title="No shared documents">No document has both gold and the layer {layer}.</Empty>
      </Card>
    );
  }
  const scores: ScoresProps = { modes: result.modes, sides: ["Gold", layer], directed: true };
  const kinds = result.modes.R1S1T1?.b
    ? (["entities", "relations"] as const)
    : (["entities"] as const);
  return (
    <>
      {result.trained_on > 0 && (
        <Notice tone="warning">
          The model learned from {count(result.trained_on)} of these documents, which flatters it.
          Its test F1 is the fair figure.
        </Notice>
      )}
      <Card
        flush
        title={`${layer} against gold`}
        intro={`On the ${counted(result.documents, "document")} with both layers.`}
      >
        {kinds.map((kind) => (
          <ModeTable key={kind} kind={kind} {...scores} />
        ))}
      </Card>
      <ClassScores project={project} kinds={[...kinds]} {...scores} />
      <Lines
        label="Not counted, since their entities overlap too densely to be matched"
        lines={result.not_compared}
      />
    </>
  );
}
