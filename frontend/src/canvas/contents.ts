/** Sorting a scene's items into the blocks that draw them. */

import type { EndName } from "../text/routes";
import { countWhile } from "../text/lists";
import type { IndexedText, Span } from "../text/offsets";
import { isRightToLeft, snapToGraphemes } from "../text/words";
import { count } from "../ui/format";
import { colourOfName } from "./colours";
import { type Caption, captionOf } from "./labels";
import type { Scene, SceneEntity, SceneItem, SceneRelation } from "./scene";

/** All that an item's drawing depends on, as plain values that can be compared. */
export interface Look {
  id: string;
  label: string;
  colour: string;
  caption: Caption;
  title: string;
  flags: string[];
}

export interface EntityLook extends Look {
  spans: readonly Span[];
  rightToLeft: boolean;
}

export interface RelationLook extends Look, Record<EndName, string> {
  stubs: Record<EndName, Caption>;
  onlyAt?: EndName;
}

export interface Content {
  entities: EntityLook[];
  relations: RelationLook[];
}

/** Drawn at one entity. More would bury the text, so they show at their other ends alone. */
const MOST_RELATIONS = 40;
const FAR_END_LENGTH = 16;
const TITLE_LENGTH = 60;

export const startOf = ({ spans }: { spans: readonly Span[] }): number =>
  spans.reduce((least, [start]) => Math.min(least, start), Infinity);

export const endOf = ({ spans }: { spans: readonly Span[] }): number =>
  spans.reduce((most, [, end]) => Math.max(most, end), 0);

function lookOf(item: SceneItem, title: string): Look {
  const flags = (["suggested", "invalid"] as const).filter((flag) => item[flag]);
  return {
    id: item.id,
    label: item.label,
    colour: item.colour ?? colourOfName(item.label),
    caption: captionOf(item),
    title: [title, ...(item.notes ?? [])].join("\n"),
    flags: item.tone ? [...flags, item.tone] : flags,
  };
}

function countOne<Key>(counts: Map<Key, number>, key: Key): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

export class Contents {
  readonly entities = new Map<string, SceneEntity>();
  readonly relations = new Map<string, SceneRelation>();
  private readonly byBlock: { entities: SceneEntity[]; relations: SceneRelation[] }[];
  private readonly onlyAt = new Map<SceneRelation, EndName>();
  /** For each entity, how many of its relations are not drawn at it. */
  private readonly undrawn = new Map<SceneEntity, number>();

  constructor(
    private readonly text: IndexedText,
    private readonly blocks: readonly Span[],
    scene: Scene,
  ) {
    this.byBlock = blocks.map(() => ({ entities: [], relations: [] }));
    for (const entity of scene.entities) {
      this.entities.set(entity.id, entity);
      for (const [start, end] of entity.spans) {
        for (let index = this.blockAt(start); (blocks[index]?.[0] ?? end) < end; index++) {
          const { entities } = this.byBlock[index]!;
          if (entities.at(-1) !== entity) entities.push(entity);
        }
      }
    }
    const drawn = new Map<SceneEntity, number>();
    for (const relation of scene.relations) {
      const source = this.entities.get(relation.source);
      const target = this.entities.get(relation.target);
      if (!source || !target) continue;
      this.relations.set(relation.id, relation);
      const [atSource, atTarget] = [drawn.get(source) ?? 0, drawn.get(target) ?? 0];
      let ends = [source, target];
      if (Math.max(atSource, atTarget) >= MOST_RELATIONS) {
        const isAtSource = atSource <= atTarget;
        this.onlyAt.set(relation, isAtSource ? "source" : "target");
        countOne(this.undrawn, isAtSource ? target : source);
        ends = [isAtSource ? source : target];
      }
      for (const end of ends) {
        countOne(drawn, end);
        const { relations } = this.byBlock[this.blockAt(startOf(end))]!;
        if (relations.at(-1) !== relation) relations.push(relation);
      }
    }
  }

  blockAt(offset: number): number {
    return countWhile(this.blocks.length - 1, (index) => this.blocks[index]![1] <= offset);
  }

  countIn(block: number): number {
    return this.byBlock[block]!.entities.length + this.byBlock[block]!.relations.length;
  }

  /** Whether a block has the very same items as before, and its relations the same ends. */
  isUnchanged(block: number, before: Contents): boolean {
    const [now, was] = [this.behind(block), before.behind(block)];
    return now.length === was.length && now.every((item, index) => item === was[index]);
  }

  private behind(block: number): unknown[] {
    const { entities, relations } = this.byBlock[block]!;
    const sources = relations.map(({ source }) => this.entities.get(source));
    const targets = relations.map(({ target }) => this.entities.get(target));
    const undrawn = entities.map((entity) => this.undrawn.get(entity));
    const onlyAt = relations.map((relation) => this.onlyAt.get(relation));
    return [...entities, ...relations, ...sources, ...targets, ...undrawn, ...onlyAt];
  }

  /** An entity's relations and their other ends, or a relation's ends. */
  joinedTo(id: string | null | undefined): Set<string> {
    const joined = new Set<string>();
    const entity = this.entities.get(id ?? "");
    const relation = this.relations.get(id ?? "");
    if (relation) joined.add(relation.source).add(relation.target);
    if (!entity) return joined;
    for (const other of this.relations.values()) {
      if (other.source === id) joined.add(other.id).add(other.target);
      if (other.target === id) joined.add(other.id).add(other.source);
    }
    return joined;
  }

  private excerpt({ spans }: SceneEntity, length: number): string {
    const pieces = spans.slice(0, 3).map(([start, end]): Span => {
      const cut = end - start > length + 2 && snapToGraphemes(this.text, [start, start + length]);
      return cut || [start, end];
    });
    const shown = pieces[0]![1] - pieces[0]![0] >= length - 1 ? pieces.slice(0, 1) : pieces;
    const isWhole = shown.at(-1)![1] === spans.at(-1)![1];
    return this.text.covered(shown).replace(/\s+/g, " ") + (isWhole ? "" : "…");
  }

  private entityLook(entity: SceneEntity): EntityLook {
    const look = lookOf(entity, `${entity.label}: ${this.excerpt(entity, TITLE_LENGTH)}`);
    const undrawn = this.undrawn.get(entity);
    if (undrawn) {
      look.caption.push({ detail: `+${count(undrawn)}` });
      look.title += `\nRelations shown only at their other end: ${count(undrawn)}`;
    }
    return { ...look, spans: entity.spans, rightToLeft: isRightToLeft(this.text, startOf(entity)) };
  }

  private relationLook(relation: SceneRelation): RelationLook {
    const source = this.entities.get(relation.source)!;
    const target = this.entities.get(relation.target)!;
    const [from, to] = [source, target].map((end) => this.excerpt(end, TITLE_LENGTH));
    const look = lookOf(relation, `${from} → ${relation.label} → ${to}`);
    const stub = (here: SceneEntity, there: SceneEntity): Caption => [
      ...look.caption,
      { icon: startOf(there) < startOf(here) ? "up" : "down" },
      { detail: this.excerpt(there, FAR_END_LENGTH) },
    ];
    const stubs = { source: stub(source, target), target: stub(target, source) };
    return {
      ...look,
      source: source.id,
      target: target.id,
      stubs,
      onlyAt: this.onlyAt.get(relation),
    };
  }

  of(block: number): Content {
    const { entities, relations } = this.byBlock[block]!;
    return {
      entities: entities.map((entity) => this.entityLook(entity)),
      relations: relations.map((relation) => this.relationLook(relation)),
    };
  }
}
