import { useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { Link, useLocation } from "wouter";
import { api, unwrap } from "../../api/client";
import type { Project, Question, Review } from "../../api/types";
import { IndexedText } from "../../text/offsets";
import { Button, ButtonLink } from "../../ui/Button";
import { Choice } from "../../ui/Choice";
import { capitalised, counted } from "../../ui/format";
import { ArrowLeftIcon, UndoIcon } from "../../ui/icons";
import { Kbd } from "../../ui/Kbd";
import { ErrorNotice, Notice } from "../../ui/Notice";
import { Empty, Loaded } from "../../ui/states";
import { pathOf } from "../paths";
import { CaseList, RemarkList } from "./CaseList";
import { casesOf, GOLD, itemsBehind, itemsOf, keyOf, layersOf, membersOf } from "./cases";
import { LayerPane } from "./LayerPane";
import { Questions } from "./Questions";
import styles from "./ReviewPage.module.css";
import { reviewKey, useDecisions } from "./useDecisions";
import { useKeys } from "./useKeys";

export default function ReviewPage({
  project,
  documentId,
}: {
  project: Project;
  documentId: number;
}) {
  const query = useQuery({
    queryKey: reviewKey(project.id, documentId),
    queryFn: () =>
      unwrap(
        api.GET("/api/projects/{project}/documents/{document}/review", {
          params: { path: { project: project.id, document: documentId } },
        }),
      ),
    // A key must never answer a question from an earlier visit.
    gcTime: 0,
  });
  return (
    <main>
      <title>{`Review ${query.data?.document.name ?? ""} · Twinmark`}</title>
      <Loaded query={query}>{(review) => <Desk project={project} review={review} />}</Loaded>
    </main>
  );
}

/** What stands out in the layers: the item that was picked, or else the current question. */
function useFocus(review: Review, question: Question | undefined, pickedKey: string | undefined) {
  const text = useMemo(() => new IndexedText(review.document.text), [review.document.text]);
  const { items, cases, agreed } = useMemo(() => {
    const items = itemsOf(review, text);
    const cases = casesOf(review, items);
    const alike = cases.filter((each) => each.agreed).flatMap(membersOf);
    return { items, cases, agreed: new Set(alike.map(({ author, id }) => keyOf(author, id))) };
  }, [review, text]);

  return useMemo(() => {
    const item = pickedKey ? items.get(pickedKey) : undefined;
    const picked = item && cases.find((each) => membersOf(each).includes(item));
    const focus = picked
      ? membersOf(picked)
      : item
        ? [item]
        : question
          ? itemsBehind(question, cases, items)
          : [];
    return { text, items, cases, agreed, picked, focus };
  }, [text, items, cases, agreed, pickedKey, question]);
}

function Desk({ project, review }: { project: Project; review: Review }) {
  const [, navigate] = useLocation();
  const decisions = useDecisions(project, review);
  const [chosen, setChosen] = useState<string>();
  const [pickedKey, setPickedKey] = useState<string>();
  const [only, setOnly] = useState("");

  const open = review.questions.filter(({ id }) => !(id in review.answers));
  const current = open.find(({ id }) => id === chosen) ?? open[0];
  const { text, items, cases, agreed, picked, focus } = useFocus(review, current, pickedKey);
  const layers = layersOf(review);
  const next = review.next_open === null ? undefined : pathOf(project, "review", review.next_open);

  function choose(question: string) {
    setChosen(question);
    setPickedKey(undefined);
  }
  function answer(question: Question, option: string) {
    if (decisions.isPending) return;
    choose(question.id);
    decisions.answer(question.id, option);
  }
  function takeBack(question: string | undefined) {
    if (question === undefined || decisions.isPending) return;
    choose(question);
    decisions.takeBack(question);
  }

  useKeys({
    ...Object.fromEntries(
      current?.options.map(({ id }, index) => [index + 1, () => answer(current, id)]) ?? [],
    ),
    u: () => takeBack(decisions.last),
    undo: () => takeBack(decisions.last),
    n: () => next && !decisions.isPending && navigate(next),
    escape: () => setPickedKey(undefined),
  });

  const lists = { schema: project.schema, onPick: setPickedKey };
  const remarks = [...items.values()].filter(
    (item) => item.author !== GOLD && (item.flagged || item.notes.length > 0),
  );
  const differences = cases
    .filter((each) => !each.agreed)
    .sort((a, b) => Number(b.opposite) - Number(a.opposite));
  const alike = cases.filter((each) => each.agreed);

  return (
    <div className={styles.desk}>
      <div className={styles.toolbar}>
        <ButtonLink
          href={pathOf(project, "gold")}
          variant="ghost"
          size="small"
          icon={<ArrowLeftIcon />}
        >
          Queue
        </ButtonLink>
        <h1>{review.document.name}</h1>
        {layers.length > 1 && (
          <Choice
            look="segments"
            label="Layers shown"
            value={only}
            onChange={setOnly}
            options={[
              { value: "", label: "All layers" },
              ...layers.map(({ author }) => ({
                value: author,
                label: author === GOLD ? capitalised(GOLD) : author,
              })),
            ]}
          />
        )}
        <Button
          icon={<UndoIcon />}
          disabled={!decisions.last || decisions.isPending}
          onClick={() => takeBack(decisions.last)}
        >
          Undo <Kbd>U</Kbd>
        </Button>
        {next && (
          <ButtonLink href={next} variant={current ? "secondary" : "primary"}>
            Next with questions <Kbd>N</Kbd>
          </ButtonLink>
        )}
      </div>

      <div className={styles.layers}>
        {layers.length === 0 && <Empty title="Nobody has submitted this document" />}
        {layers
          .filter(({ author }) => !only || author === only)
          .map(({ author, body }) => (
            <LayerPane
              key={author}
              author={author}
              layer={body}
              project={project}
              text={text}
              focus={focus}
              agreed={agreed}
              onPick={setPickedKey}
            />
          ))}
      </div>

      <div className={styles.side}>
        <Standing project={project} review={review} open={open.length} />
        <ErrorNotice error={decisions.error} />
        {review.questions.length > 0 && (
          <section aria-label="Questions">
            <h2>
              Questions <span>{open.length} open</span>
            </h2>
            <Questions
              review={review}
              current={current}
              busy={decisions.isPending}
              onChoose={({ id }) => choose(id)}
              onAnswer={answer}
              onTakeBack={takeBack}
            />
          </section>
        )}
        {remarks.length > 0 && (
          <section aria-label="Notes and flags">
            <h2>
              Notes and flags <span>{remarks.length}</span>
            </h2>
            <RemarkList items={remarks} {...lists} />
          </section>
        )}
        {differences.length > 0 && (
          <section aria-label="Differences">
            <h2>
              Differences, and the rule for each <span>{differences.length}</span>
            </h2>
            <CaseList cases={differences} meanings={review.rules} picked={picked} {...lists} />
          </section>
        )}
        {alike.length > 0 && (
          <details open={picked?.agreed}>
            <summary>{counted(alike.length, "item")} marked alike, drawn in grey</summary>
            <CaseList cases={alike} meanings={review.rules} picked={picked} {...lists} />
          </details>
        )}
      </div>
    </div>
  );
}

function Standing({ project, review, open }: { project: Project; review: Review; open: number }) {
  const gold = (words: string) => <Link href={pathOf(project, "gold")}>{words}</Link>;
  if (review.gold_imported)
    return (
      <Notice tone="neutral">
        This document’s gold was imported, so the rules leave it alone.
      </Notice>
    );
  if (!review.gold) {
    return (
      <Notice tone="neutral">
        There is no gold yet.{" "}
        {review.layers.length > 1
          ? gold("Run the rules")
          : "It needs two annotators’ submitted work."}
      </Notice>
    );
  }
  if (review.stale) {
    return (
      <Notice tone="warning">
        Stale: an annotator has changed this document, and what is listed here is about the earlier
        version. {gold("Run the rules again")}
      </Notice>
    );
  }
  if (open > 0) return null;
  return (
    <Notice tone="success">
      This document is settled.
      {review.next_open === null && (
        <>
          {" "}
          No question is open in the project.{" "}
          <Link href={pathOf(project, "export")}>Export gold</Link>
        </>
      )}
    </Notice>
  );
}
