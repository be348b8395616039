/** The course of a study, and where a project stands in it. */

import type { ReleaseList, Role, StudyProgress } from "../../api/types";
import { count, counted, listed } from "../../ui/format";

export interface Way {
  /** The page to go to. Labels have none: they are chosen on the overview. */
  page?: string;
  /** The words on its button, and the role that it needs. */
  action: string;
  role: Role;
}

export interface Step extends Way {
  title: string;
  why: string;
  /** For a step that can be taken differently, or left out. */
  otherwise?: Way;
  /** Nothing is left to do. */
  isDone?: boolean;
}

const RULES = {
  title: "Run the rules",
  page: "gold",
  action: "Go to gold",
  role: "adjudicator",
} as const;

const RELEASES = { page: "releases", action: "Go to releases", role: "adjudicator" } as const;

type Author = StudyProgress["authors"][number];

/** Whether an imported layer has the name of a member who has not begun. */
function isNamesake(layer: Author, { username, submitted }: Author): boolean {
  return !layer.username && !submitted && username?.toLowerCase() === layer.name.toLowerCase();
}

export function hasAllGold({ documents, with_gold }: StudyProgress): boolean {
  return documents > 0 && with_gold >= documents;
}

export interface Released {
  name: string;
  /** The project has not changed since. */
  isCurrent: boolean;
}

/** The newest that is up to date, or else the newest that still has its files. */
export function lastRelease({ releases, current }: ReleaseList): Released | undefined {
  const fresh = releases.find(({ id }) => current.includes(id));
  const release = fresh ?? releases.find(({ withdrawn }) => !withdrawn);
  return release && { name: release.name, isCurrent: release === fresh };
}

/** Once every document has gold, and no question is open. */
function lastStep({ unfinished }: StudyProgress, release?: Released): Step {
  const queue = { page: "gold", action: "Open the queue", role: "adjudicator" } as const;
  if (release?.isCurrent) {
    const rest = unfinished ? " Its data card says that some gold is unfinished." : "";
    return {
      ...RELEASES,
      title: `Released as ${release.name}`,
      why: `Nothing has changed since, so its archive and tables are ready to share.${rest}`,
      otherwise: unfinished ? queue : undefined,
      isDone: true,
    };
  }
  if (unfinished) {
    return {
      ...queue,
      title: `Finish the gold of ${counted(unfinished, "document")}`,
      why: "No question is open. Check or accept what the rules decided, or release gold as it stands.",
      otherwise: RELEASES,
    };
  }
  return {
    ...RELEASES,
    title: release ? "Make a new release" : "Release the corpus",
    why: release
      ? `The project has changed since the release ${release.name}, and all its gold is finished.`
      : "Every document has gold, and all of it is finished.",
  };
}

/** `labels` is how many entity labels the schema has. */
export function nextStep(progress: StudyProgress, labels: number, release?: Released): Step {
  const { authors, members, plan, rounds, team } = progress;
  const annotators = authors.filter(({ kind }) => kind === "annotator");
  if (progress.documents === 0 && rounds.every(({ is_open }) => is_open)) {
    return {
      title: "Add documents",
      why: "Import the texts that you have chosen, annotated or not, or draw a sample from a large pool of posts.",
      page: "import",
      action: "Import files",
      role: "manager",
      otherwise: { page: "sampling", action: "Draw a sample", role: "manager" },
    };
  }
  if (labels === 0) {
    return {
      title: "Choose labels",
      why: "The documents brought no labels, so nothing can be marked yet.",
      action: "Choose a schema",
      role: "manager",
    };
  }
  const unclaimed = annotators.find((layer) => annotators.some((own) => isNamesake(layer, own)));
  if (unclaimed && progress.with_gold < progress.documents) {
    return {
      title: `Hand over the layer ${unclaimed.name}`,
      why: "It was imported before a member of that name joined. If it is theirs, hand it over before they start, or they count as two annotators.",
      page: "assigning",
      action: "Go to assigning",
      role: "manager",
    };
  }
  const round = rounds.find(({ is_open }) => !is_open);
  if (round && members > 1) {
    const isFinished = round.waiting_for.length === 0;
    return {
      title: `${isFinished ? "Open" : "Wait for"} the round ${round.name}`,
      why: isFinished
        ? "Everyone has labelled it blind. Opening it shows them each other’s layers."
        : `Not finished yet: ${listed(round.waiting_for)}.`,
      page: "training",
      action: "Go to training",
      role: "adjudicator",
    };
  }
  if (progress.ready + progress.stale > 0) {
    return {
      ...RULES,
      why: `The annotators’ work is ready to be merged into gold on ${counted(progress.ready + progress.stale, "document")}. See how far they agree first, if you like.`,
    };
  }
  if (progress.open_questions > 0) {
    return {
      title: `Settle ${counted(progress.open_questions, "open question")}`,
      why: "The rules have done what they may. Each question takes one key.",
      page: "gold",
      action: "Open the queue",
      role: "adjudicator",
    };
  }
  if (hasAllGold(progress)) return lastStep(progress, release);
  const needed = plan?.overlap === 0 ? 1 : (plan?.annotators ?? 2);
  if (plan ? team < needed : members < 2 && annotators.length < 2) {
    return {
      title: "Invite annotators",
      why: plan
        ? `The plan needs ${counted(needed, "annotator")}, and the project has ${team}.`
        : "Agreement and gold need two people who annotate the same documents.",
      page: "members",
      action: "Invite people",
      role: "manager",
    };
  }
  if (plan && progress.submitted >= progress.asked && !authors.some(({ in_hand }) => in_hand)) {
    return { ...RULES, why: "The layers that the plan asks for have been submitted." };
  }
  if (!plan && team >= needed && rounds.length === 0 && progress.submitted === 0) {
    return {
      title: "Train the annotators",
      why: "A round on a few documents shows where they read the guideline differently. Without one, they start on the corpus at once.",
      page: "training",
      action: "Go to training",
      role: "manager",
      otherwise: { page: "assigning", action: "Plan the work", role: "manager" },
    };
  }
  if (team >= needed) {
    return {
      title: "Wait for the annotators",
      why: `They have submitted ${count(progress.submitted)} of ${counted(progress.asked, "layer")}. A document is ready for the rules once it has all of its own.`,
      page: "assigning",
      action: "See who holds what",
      role: "manager",
    };
  }
  return {
    title: "Annotate",
    why: `Two annotators have yet to submit ${counted(progress.documents - progress.with_gold, "document")}.`,
    page: "annotate",
    action: "Open the editor",
    role: "annotator",
  };
}
