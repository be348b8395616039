import { Kbd } from "../../ui/Kbd";

const ON_A_MAC = /Mac|iPad/.test(navigator.userAgent);

/** A chord from the table of shortcuts, as this keyboard labels it. */
export function named(chord: string): string {
  return ON_A_MAC ? chord.replace("Ctrl", "⌘").replace("Alt", "⌥") : chord;
}

export function Keys({ of }: { of: string }) {
  return <Kbd>{named(of)}</Kbd>;
}

/** A key beside a control's name. It is decoration: the sheet of shortcuts has the same. */
export function KeyCap({ of }: { of: string }) {
  return (
    <span aria-hidden="true" style={{ display: "contents" }}>
      <Keys of={of} />
    </span>
  );
}
