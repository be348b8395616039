/** Random ids. `crypto.randomUUID` is not used, because pages served over plain HTTP lack it. */

function hex(digits: number): string {
  const bytes = crypto.getRandomValues(new Uint8Array(digits));
  return Array.from(bytes, (byte) => (byte % 16).toString(16)).join("");
}

/** A version 4 UUID. */
export function newUuid(): string {
  return `${hex(8)}-${hex(4)}-4${hex(3)}-8${hex(3)}-${hex(12)}`;
}

/** Random and not counted, so that two tabs never give one id to different items. */
export function newItemId(prefix: "e" | "r"): string {
  return prefix + hex(12);
}
