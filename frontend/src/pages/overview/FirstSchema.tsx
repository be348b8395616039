import { useMutation } from "@tanstack/react-query";
import { api, inProject, unwrap } from "../../api/client";
import { refreshProject } from "../../api/queries";
import type { Project } from "../../api/types";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { ErrorNotice } from "../../ui/Notice";
import { Row } from "../../ui/Page";
import { useSchemaPicker } from "../projects/SchemaPicker";

/** For a project that was to take its labels from files, and got none. */
export function FirstSchema({ project }: { project: Project }) {
  const { picker, choice, isReady } = useSchemaPicker();
  const choose = useMutation({
    mutationFn: () =>
      unwrap(api.PUT("/api/projects/{project}/schema", { ...inProject(project.id), body: choice })),
    onSuccess: () => refreshProject(project.id),
  });
  return (
    <Form onSubmit={choose.mutate}>
      {picker}
      <ErrorNotice error={choose.error} />
      <Row>
        <Button
          type="submit"
          disabled={!isReady || !(choice.schema ?? choice.toml)}
          busy={choose.isPending}
        >
          Use these labels
        </Button>
      </Row>
    </Form>
  );
}
