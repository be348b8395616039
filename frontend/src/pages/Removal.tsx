import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { refreshProject } from "../api/queries";
import type { Project } from "../api/types";
import { Button } from "../ui/Button";
import { Dialog, DialogActions } from "../ui/Dialog";
import { ErrorNotice } from "../ui/Notice";

interface Props {
  project: Project;
  title: string;
  remove: () => Promise<unknown>;
  onClose: () => void;
  /** What goes, and what stays. */
  children: ReactNode;
}

/** Asks before something is removed from a project. */
export function Removal({ project, title, remove, onClose, children }: Props) {
  const removal = useMutation({
    mutationFn: remove,
    onSuccess: () => refreshProject(project.id).then(onClose),
  });
  return (
    <Dialog title={title} onClose={onClose}>
      <p>{children}</p>
      <ErrorNotice error={removal.error} />
      <DialogActions>
        <Button onClick={onClose}>Keep</Button>
        <Button variant="danger" busy={removal.isPending} onClick={() => removal.mutate()}>
          Remove
        </Button>
      </DialogActions>
    </Dialog>
  );
}
