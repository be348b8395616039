/** What the review page's unit tests are built from. */

import type { Difference, Review } from "../../api/types";

export function difference(id: string, fields: Partial<Difference> = {}): Difference {
  return {
    id,
    subject: "entity",
    kinds: ["boundary"],
    labels: [],
    spans: [[0, 1]],
    sides: {},
    gold: [],
    state: "ruled",
    opposite: false,
    rules: [],
    reason: "",
    prompt: "",
    options: [],
    decision: null,
    dropped_by: null,
    ...fields,
  };
}

export function review(text: string, fields: Partial<Review> = {}): Review {
  return {
    document: { id: 1, name: "post", text, meta: {} },
    layers: [],
    remarks: [],
    gold: {},
    gold_imported: false,
    version: 1,
    stale: false,
    changed: [],
    finished_by: null,
    differences: [],
    provenance: {},
    steps: [],
    rules: {},
    ...fields,
  };
}
