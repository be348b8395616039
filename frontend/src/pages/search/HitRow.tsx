import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import type { Project } from "../../api/types";
import { labelColours } from "../../canvas/colours";
import { Badge } from "../../ui/Badge";
import { count } from "../../ui/format";
import { LabelName } from "../../ui/LabelName";
import { pathOf } from "../paths";
import { hasRole } from "../roles";
import { type Hit, layersQuery } from "./queries";
import { pathTo, Pieces } from "./Quotes";
import styles from "./Search.module.css";

export function HitRow({ project, hit }: { project: Project; hit: Hit }) {
  const { document, text, items } = hit;
  const own = useQuery({ ...layersQuery(project.id), refetchOnMount: false }).data?.find(
    (layer) => layer.own,
  );
  const { start, end } = text ?? items[0]!;
  const { entities, relations } = project.schema;
  const editor = pathOf(project, "annotate", document);
  return (
    <li>
      <div className={styles.name}>
        <Link href={pathTo(project, { document, start, end })}>{hit.name}</Link>
        {hasRole(project, "adjudicator") && (
          <Link href={editor} className="muted" aria-label={`Annotate ${hit.name}`}>
            Annotate
          </Link>
        )}
      </div>
      {text && (
        <p>
          <Pieces pieces={text.pieces} />
        </p>
      )}
      {hit.meta.map((pieces, index) => (
        <p key={index} className="muted">
          <Pieces pieces={pieces} />
        </p>
      ))}
      {items.map((item, index) => (
        <div key={index} className={styles.item}>
          <Link
            href={
              item.layers.every((name) => name === own?.name)
                ? editor
                : pathTo(project, { document, ...item })
            }
          >
            <LabelName
              name={item.label}
              colour={labelColours(item.is_relation ? relations : entities)(item.label)}
            />{" "}
            <span className="muted">{item.layers.join(", ")}</span>
          </Link>
          <p>
            {item.flagged && <Badge tone="warning">Flagged</Badge>} <Pieces pieces={item.pieces} />
            {item.notes.map((note, place) => (
              <small key={place} dir="auto">
                Note: {note}
              </small>
            ))}
          </p>
        </div>
      ))}
      {hit.more_items > 0 && <p className="muted">and {count(hit.more_items)} more</p>}
    </li>
  );
}
