import { useMutation } from "@tanstack/react-query";
import { Button } from "../../ui/Button";
import { DownloadIcon } from "../../ui/icons";
import { ErrorNotice } from "../../ui/Notice";
import { type Cell, csv } from "./csv";

/** `name` completes "Download …", and names the file. */
export function Download({
  name,
  rows,
}: {
  name: string;
  rows: () => Cell[][] | Promise<Cell[][]>;
}) {
  const save = useMutation({
    mutationFn: async () => {
      const link = document.createElement("a");
      link.href = URL.createObjectURL(new Blob([csv(await rows())], { type: "text/csv" }));
      link.download = `${name.replace(/[^\p{L}\p{N}]+/gu, "-")}.csv`;
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    },
  });
  return (
    <>
      <ErrorNotice error={save.error} />
      <Button
        size="small"
        variant="ghost"
        icon={<DownloadIcon />}
        busy={save.isPending}
        aria-label={`Download ${name} as CSV`}
        onClick={() => save.mutate()}
      >
        CSV
      </Button>
    </>
  );
}
