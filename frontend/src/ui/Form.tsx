import type { ReactNode } from "react";
import { Stack } from "./Page";

/** `onSubmit` runs once the browser has checked the fields. */
export function Form({ onSubmit, children }: { onSubmit: () => void; children: ReactNode }) {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      <Stack>{children}</Stack>
    </form>
  );
}
