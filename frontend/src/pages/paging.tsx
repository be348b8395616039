import { useSearch } from "wouter";
import { navigate, useHistoryState } from "wouter/use-browser-location";
import { Button } from "../ui/Button";
import { ChevronLeftIcon, ChevronRightIcon } from "../ui/icons";
import styles from "./paging.module.css";

export interface Paging<Key> {
  after: Key | undefined;
  /** The `after` of each page so far, which is the only way back through a keyset list. */
  trail: Key[];
}

/** The place is kept in the browser's history, so Back from a document returns to it. */
export function usePaging<Key = number>(): Paging<Key> {
  const trail = useHistoryState<{ trail?: Key[] } | null>()?.trail ?? [];
  return { after: trail.at(-1), trail };
}

/** A list's filter, kept in the address. Choosing another returns to the first page. */
export function useFilter<Value extends string>(
  options: readonly { value: Value }[],
  fallback: Value,
) {
  const wanted = new URLSearchParams(useSearch()).get("show");
  const value = options.find((option) => option.value === wanted)?.value ?? fallback;
  return [value, (next: Value) => navigate(`?show=${next}`, { replace: true })] as const;
}

export function Pager<Key>({ paging: { trail }, next }: { paging: Paging<Key>; next: Key | null }) {
  if (trail.length === 0 && next === null) return null;

  function go(trail: Key[], button: HTMLElement) {
    navigate(location.href, { replace: true, state: { trail } });
    button.closest("section")?.scrollIntoView();
  }

  return (
    <nav className={styles.pager} aria-label="Pages">
      <span>Page {trail.length + 1}</span>
      <Button
        size="small"
        icon={<ChevronLeftIcon />}
        disabled={trail.length === 0}
        onClick={(event) => go(trail.slice(0, -1), event.currentTarget)}
      >
        Previous
      </Button>
      <Button
        size="small"
        disabled={next === null}
        onClick={(event) => go([...trail, next!], event.currentTarget)}
      >
        Next
        <ChevronRightIcon />
      </Button>
    </nav>
  );
}
