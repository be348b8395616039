import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap } from "../../api/client";
import type { Author, Evaluation as Result, Project } from "../../api/types";
import { Button } from "../../ui/Button";
import { Card } from "../../ui/Card";
import { count, counted } from "../../ui/format";
import { Notice } from "../../ui/Notice";
import { Row } from "../../ui/Page";
import { Empty, Loaded } from "../../ui/states";
import { ClassScores, ModeTable, type ScoresProps } from "../agreement/Scores";
import { Lines } from "../jobs/Lines";
import { LayerSelect } from "../LayerSelect";

/** It reads every document, so it runs only when asked. `layers` has at least one. */
export function Evaluation({ project, layers }: { project: Project; layers: Author[] }) {
  const [wanted, setWanted] = useState<string>();
  const [asked, setAsked] = useState<string>();
  const layer = wanted ?? (layers.find(({ kind }) => kind === "model") ?? layers[0]!).name;
  const query = useQuery({
    queryKey: ["projects", project.id, "evaluation", layer],
    queryFn: () =>
      unwrap(
        api.GET("/api/projects/{project}/evaluation", {
          params: { path: { project: project.id }, query: { layer } },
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
          <Button onClick={() => (asked === layer ? void query.refetch() : setAsked(layer))}>
            Evaluate
          </Button>
        </Row>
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
  const kinds = result.modes.R0S0T0?.b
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
