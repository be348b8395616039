import type { Question, Review } from "../../api/types";
import { Badge } from "../../ui/Badge";
import { Button } from "../../ui/Button";
import { capitalised, listed } from "../../ui/format";
import { CheckIcon } from "../../ui/icons";
import { Kbd } from "../../ui/Kbd";
import styles from "./Questions.module.css";

interface Props {
  review: Review;
  /** The one that the number keys answer. */
  current: Question | undefined;
  /** An answer is on its way, and no other is taken until it has arrived. */
  busy: boolean;
  onChoose: (question: Question) => void;
  onAnswer: (question: Question, option: string) => void;
  onTakeBack: (question: string) => void;
}

export function Questions({ review, current, busy, onChoose, onAnswer, onTakeBack }: Props) {
  return review.questions.map((question) => {
    const answer = review.answers[question.id];
    const isCurrent = question === current;
    return (
      <div
        key={question.id}
        role="group"
        aria-label={question.prompt}
        className={styles.question}
        aria-current={isCurrent || undefined}
      >
        <button type="button" className={styles.prompt} onClick={() => onChoose(question)}>
          <Badge tone={answer ? "neutral" : "warning"} title={review.rules[question.rule]}>
            {capitalised(question.rule)}
          </Badge>{" "}
          {question.prompt}
        </button>
        {answer ? (
          <div className={styles.answer}>
            <CheckIcon />
            <p>
              <strong>{question.options.find(({ id }) => id === answer.option)?.title}</strong>{" "}
              <small className="muted">chosen by {answer.by}</small>
            </p>
            <Button size="small" onClick={() => onTakeBack(question.id)}>
              Reopen
            </Button>
          </div>
        ) : (
          question.options.map(({ id, title, annotators = [] }, index) => (
            <button
              key={id}
              type="button"
              className={styles.option}
              aria-disabled={busy}
              onClick={() => onAnswer(question, id)}
            >
              {isCurrent && index < 9 && <Kbd>{index + 1}</Kbd>} <span>{title}</span>{" "}
              <small>{listed(annotators)}</small>
            </button>
          ))
        )}
      </div>
    );
  });
}
