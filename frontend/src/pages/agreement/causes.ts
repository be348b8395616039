/** Why items fail to match, in plain words. */

import { capitalised, listed } from "../../ui/format";
import type { Kind } from "./modes";
import type { Cost } from "./queries";

export interface CauseWords {
  name: string;
  meaning: string;
}

const WORDS: Record<Kind, Partial<Record<Cost["cause"], CauseWords>>> = {
  entities: {
    boundaries: { name: "boundaries", meaning: "Same label, but one span has more or other words" },
    labels: { name: "labels", meaning: "Both marked the words, under different labels" },
    omissions: { name: "omissions", meaning: "Only one annotator marked it" },
  },
  relations: {
    boundaries: { name: "entity boundaries", meaning: "Same relation, but an end’s span differs" },
    end_labels: {
      name: "entity labels",
      meaning: "Same relation, but an end’s label differs",
    },
    labels: { name: "relation labels", meaning: "Same ends, but another label or direction" },
    omissions: { name: "omissions", meaning: "Only one annotator linked them" },
  },
};

export const wordsOf = ({ kind, cause }: Pick<Cost, "kind" | "cause">) => WORDS[kind][cause]!;

/** A cause within a tenth of the worst is named with it, since the order could be chance. */
const NEARLY = 0.9;

export function verdict(kind: Kind, costs: Cost[]): string {
  if (costs.every(({ f1 }) => f1 === null)) return `Nobody marked any ${kind}`;
  const ranked = costs.toSorted((one, other) => other.f1! - one.f1!);
  const most = ranked[0]!.f1!;
  if (most === 0) return `The annotators agree on all ${kind}`;
  const worst = ranked.filter(({ f1 }) => f1! >= NEARLY * most);
  const names = capitalised(listed(worst.map((cost) => wordsOf(cost).name)));
  return `${names} cost ${worst.length === costs.length ? "about the same" : "the most"}`;
}
