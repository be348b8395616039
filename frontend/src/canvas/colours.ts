/** The colour of each label, the same on every page. */

const PALETTE = [
  "#2f7ed8",
  "#e0662b",
  "#2a9d5c",
  "#9b59d0",
  "#d6408b",
  "#0f9fb0",
  "#c29a0a",
  "#5a63e0",
  "#7a9a1e",
  "#a5683f",
  "#d24545",
  "#64809b",
] as const;

/** For a label that no schema lists. It depends on the name alone. */
export function colourOfName(name: string): string {
  let hash = 0;
  for (const character of name) hash = (hash * 31 + character.codePointAt(0)!) % 1_000_003;
  return PALETTE[hash % PALETTE.length]!;
}

/**
 * Give it `schema.entities` or `schema.relations`. A label without a colour takes the palette's
 * by its place in the schema, so that no two of the first twelve look alike.
 */
export function labelColours(
  labels: readonly { name: string; colour?: string | null }[] = [],
): (label: string) => string {
  const colours = new Map(
    labels.map(({ name, colour }, index) => [name, colour ?? PALETTE[index % PALETTE.length]!]),
  );
  return (label) => colours.get(label) ?? colourOfName(label);
}
