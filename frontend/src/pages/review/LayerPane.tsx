import { useEffect, useMemo, useRef } from "react";
import type { Entity, Layer, Project, Relation } from "../../api/types";
import { CanvasView } from "../../canvas/CanvasView";
import type { CanvasHandle, SceneItem } from "../../canvas/scene";
import { Labels } from "../../editor/labels/labels";
import { badgeOf } from "../../editor/page/scene";
import type { IndexedText } from "../../text/offsets";
import { counted } from "../../ui/format";
import { GoldIcon } from "../../ui/icons";
import { GOLD, type Item, keyOf } from "./cases";
import styles from "./LayerPane.module.css";

interface Props {
  author: string;
  layer: Layer;
  project: Project;
  text: IndexedText;
  /** The items in question, of all layers. The first also says where in the text to look. */
  focus: Item[];
  agreed: ReadonlySet<string>;
  onPick: (key: string | undefined) => void;
}

export function LayerPane({ author, layer, project, text, focus, agreed, onPick }: Props) {
  const canvas = useRef<CanvasHandle>(null);
  const { entities = [], relations = [] } = layer;

  const scene = useMemo(() => {
    const own = new Set(focus.filter((item) => item.author === author).map(({ id }) => id));
    const labels = new Labels(project);
    const labelOf = new Map(layer.entities?.map(({ id, label }) => [id, label]));
    const drawn = <Each extends Entity | Relation>(item: Each): Each & SceneItem => ({
      ...item,
      badge: badgeOf(item),
      tone: own.has(item.id)
        ? "emphasised"
        : agreed.has(keyOf(author, item.id))
          ? "dimmed"
          : undefined,
    });
    return {
      entities: (layer.entities ?? []).map((entity) => ({
        ...drawn(entity),
        colour: labels.entityColour(entity.label),
      })),
      relations: (layer.relations ?? []).map((relation) => ({
        ...drawn(relation),
        colour: labels.relationColour(relation.label),
        invalid: !labels.allows(
          relation.label,
          labelOf.get(relation.source)!,
          labelOf.get(relation.target)!,
        ),
      })),
    };
  }, [author, layer, project, focus, agreed]);

  const id = focus.find((item) => item.author === author)?.id;
  const start = focus[0]?.start;
  useEffect(() => {
    if (start !== undefined) canvas.current?.reveal(id ?? [start, start + 1]);
  }, [id, start]);

  const pick = (id: string) => onPick(keyOf(author, id));
  const title = author === GOLD ? "Gold" : author;
  return (
    <section
      className={styles.pane}
      data-gold={author === GOLD || undefined}
      aria-label={`Layer: ${title}`}
    >
      <div className={styles.heading}>
        {author === GOLD && <GoldIcon />}
        <h2>{title}</h2>
        <small>
          {counted(entities.length, "entity", "entities")} · {counted(relations.length, "relation")}
        </small>
      </div>
      <div className={styles.text} tabIndex={0}>
        <CanvasView
          ref={canvas}
          text={text}
          scene={scene}
          onClickEntity={pick}
          onClickRelation={pick}
          onClickNothing={() => onPick(undefined)}
        />
      </div>
    </section>
  );
}
