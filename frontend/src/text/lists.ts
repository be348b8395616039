/** Searching and grouping lists. */

/** How many of `length` sorted items pass a test that the first ones pass and the rest fail. */
export function countWhile(length: number, passes: (index: number) => boolean): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function groupBy<K, V>(values: readonly V[], keyOf: (value: V) => K): Map<K, V[]> {
  const groups = new Map<K, V[]>();
  for (const value of values) {
    if (!groups.get(keyOf(value))?.push(value)) groups.set(keyOf(value), [value]);
  }
  return groups;
}
