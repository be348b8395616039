import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap } from "../../api/client";
import { queryClient } from "../../api/queries";
import type { Project, Review } from "../../api/types";

const DECISION = "/api/projects/{project}/documents/{document}/decisions/{question}";

export const reviewKey = (project: number, document: number) => [
  "projects",
  project,
  "review",
  document,
];

/** Answers and takes back. The server's reply is the whole review, so nothing is guessed here. */
export function useDecisions(project: Project, review: Review) {
  const document = review.document.id;
  const queryKey = reviewKey(project.id, document);
  const [answered, setAnswered] = useState<string[]>([]);

  const mutation = useMutation({
    mutationFn: ({ question, option }: { question: string; option?: string }) => {
      const params = { path: { project: project.id, document, question } };
      return unwrap(
        option === undefined
          ? api.DELETE(DECISION, { params })
          : api.PUT(DECISION, { params, body: { option } }),
      );
    },
    onSuccess: async (next, { question }) => {
      await queryClient.cancelQueries({ queryKey });
      queryClient.setQueryData(queryKey, next);
      setAnswered((earlier) => [...earlier, question]);
    },
    onError: () => queryClient.invalidateQueries({ queryKey }),
  });

  return {
    error: mutation.error,
    isPending: mutation.isPending,
    /** The question that Undo opens again: the last one answered here that still has its answer. */
    last: answered.findLast((question) => question in review.answers),
    answer: (question: string, option: string) => mutation.mutate({ question, option }),
    takeBack: (question: string) => mutation.mutate({ question }),
  };
}
