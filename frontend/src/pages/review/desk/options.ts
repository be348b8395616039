/** The letter of each annotator, and the key of each option. */

import type { Difference, Option, Review, Step } from "../../../api/types";

/** These take an annotator's version. The letters after them are commands. */
export const TAKE_KEYS = ["a", "b", "c", "d"];

const KEYS: Partial<Record<Option["action"], string>> = { accept: "Enter", both: "k", reject: "r" };

/** A to Z, and then numbers. */
export function letterAt(place: number): string {
  return place < 26 ? String.fromCharCode(65 + place) : String(place + 1);
}

export function placeOf({ layers }: Pick<Review, "layers">, annotator: string): number {
  return layers.findIndex(({ author }) => author === annotator);
}

/** An option that several annotators share has all their keys. One with no key gets a digit. */
export function optionsByKey(review: Review, { options }: Difference): Map<string, Option> {
  const byKey = new Map<string, Option>();
  let digit = 0;
  for (const option of options) {
    const takes = option.action === "take" ? (option.annotators ?? []) : [];
    const keys = [KEYS[option.action], ...takes.map((name) => TAKE_KEYS[placeOf(review, name)])];
    const own = keys.filter((key) => key !== undefined);
    for (const key of own.length ? own : [String(++digit)]) byKey.set(key, option);
  }
  return byKey;
}

const NAMES = { accept: "Accept", both: "Keep both", reject: "Reject" };

/** As "Take A, C", with no annotator's name in it. */
export function optionName(review: Review, { action, title, annotators = [] }: Option): string {
  if (action === "other") return title;
  if (action === "both" && review.layers.length > 2) return "Keep all";
  if (action !== "take") return NAMES[action];
  return `Take ${annotators.map((name) => letterAt(placeOf(review, name))).join(", ")}`;
}

export function stepOf({ steps }: Review, id: string | null | undefined): Step | undefined {
  return steps.find((step) => step.id === id);
}
