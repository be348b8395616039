import { type ReactNode, useRef } from "react";
import type { Project } from "../../api/types";
import { labelColours } from "../../canvas/colours";
import { count, counted } from "../../ui/format";
import styles from "./Explore.module.css";
import { cut, inLines, layOut, type PlacedBranch } from "./layout";
import type { Branch, Journey, Stop } from "./queries";
import { useRoomBelow } from "./useRoomBelow";

const WIDTH = 960;
const MARGIN = 4;
/** For the caption, and the end of the card. */
const FOOT = 60;

/** Distances from the middle, at which each column begins and ends. */
const CENTRE = 66;
const RELATION = [104, 244] as const;
const COUNT = [274, 312] as const;
const NODE = [316, 476] as const;

export interface Actions {
  onGo: (stop: Stop) => void;
  onPosts: (branch: Branch, stop: Stop) => void;
}

function curve(x1: number, y1: number, x2: number, y2: number): string {
  const x = (x1 + x2) / 2;
  return `M${x1} ${y1}C${x} ${y1} ${x} ${y2} ${x2} ${y2}`;
}

export function sentence(centre: string, { relation, outgoing }: Branch, other: string): string {
  return outgoing ? `${centre} ${relation} ${other}` : `${other} ${relation} ${centre}`;
}

export function Graph(props: Actions & { project: Project; journey: Journey }) {
  const { phrases, branches } = props.journey;
  const figure = useRef<HTMLElement>(null);
  const room = useRoomBelow(figure) - 2 * MARGIN - FOOT;
  const { height, hidden, branches: placed } = layOut(branches, room);
  const name = phrases.length > 1 ? `${phrases[0]} +${phrases.length - 1}` : phrases[0]!;
  const most = Math.max(...branches.map(({ documents }) => documents));
  return (
    <figure ref={figure} className={styles.graph}>
      <svg
        width={WIDTH}
        role="group"
        aria-label={`Graph of ${phrases.join(", ")}`}
        viewBox={`${-WIDTH / 2} ${-MARGIN} ${WIDTH} ${height + 2 * MARGIN}`}
      >
        {placed.map((each) => (
          <Limb
            key={`${each.branch.outgoing} ${each.branch.relation}`}
            {...props}
            placed={each}
            middle={height / 2}
            most={most}
          />
        ))}
        <g className={styles.centre}>
          <title>{phrases.join(", ")}</title>
          <rect x={-CENTRE} y={height / 2 - 19} width={2 * CENTRE} height={38} rx={19} />
          <Words x={0} y={height / 2} lines={inLines(name, 16)} />
        </g>
      </svg>
      <figcaption className="muted">
        It reads from left to right. Choose a phrase to go on from it, or a count to read its posts.
        {hidden > 0 && ` The table has ${counted(hidden, "more link")}.`}
      </figcaption>
    </figure>
  );
}

interface LimbProps extends Actions {
  project: Project;
  journey: Journey;
  placed: PlacedBranch;
  middle: number;
  most: number;
}

function Limb({ project, journey, placed, middle, most, onGo, onPosts }: LimbProps) {
  const { branch, y, stops } = placed;
  const side = branch.outgoing ? 1 : -1;
  const colour = labelColours(project.schema.relations)(branch.relation);
  const colourOf = labelColours(project.schema.entities);
  const left = ([near, far]: readonly [number, number]) => (branch.outgoing ? near : -far);
  const box = (column: readonly [number, number], at: number, height = 24) => ({
    x: left(column),
    y: at - height / 2,
    width: column[1] - column[0],
    height,
  });
  const line = (path: string, documents: number) => (
    <path d={path} stroke={colour} strokeWidth={1 + 5 * Math.sqrt(documents / most)} />
  );
  return (
    <g role="group" aria-label={sentence(journey.phrases[0]!, branch, "…")}>
      {line(curve(side * CENTRE, middle, side * RELATION[0], y), branch.documents)}
      {stops.map(({ stop, y: row }) => (
        <g key={stop.phrase}>
          {line(curve(side * RELATION[1], y, side * COUNT[0], row), stop.documents)}
          <Pressable label={`Go on from ${stop.text}`} onPress={() => onGo(stop)}>
            <title>{`${stop.text} (${stop.label})`}</title>
            <rect {...box(NODE, row, 32)} rx={6} />
            <circle cx={left(NODE) + 11} cy={row} r={4} fill={colourOf(stop.label)} />
            <Words x={left(NODE) + 21} y={row} lines={inLines(stop.text, 20)} />
          </Pressable>
          <Pressable
            label={`${counted(stop.documents, "document")}: ${sentence(journey.phrases[0]!, branch, stop.text)}`}
            onPress={() => onPosts(branch, stop)}
          >
            <rect {...box(COUNT, row)} rx={12} />
            <text className={styles.count} x={(side * (COUNT[0] + COUNT[1])) / 2} y={row}>
              {stop.documents < 10_000
                ? count(stop.documents)
                : `${Math.round(stop.documents / 1000)}k`}
            </text>
          </Pressable>
        </g>
      ))}
      <g className={styles.relation}>
        <title>{branch.relation}</title>
        <rect {...box(RELATION, y)} rx={12} stroke={colour} />
        <text x={(side * (RELATION[0] + RELATION[1])) / 2} y={y}>
          {cut(branch.relation, 19)} →
        </text>
      </g>
    </g>
  );
}

function Words({ x, y, lines }: { x: number; y: number; lines: string[] }) {
  return lines.map((line, index) => (
    <text key={index} x={x} y={y + 14 * (index - (lines.length - 1) / 2)}>
      {line}
    </text>
  ));
}

function Pressable(props: { label: string; onPress: () => void; children: ReactNode }) {
  return (
    <g
      role="button"
      tabIndex={0}
      className={styles.pressable}
      aria-label={props.label}
      onClick={props.onPress}
      onKeyDown={(event) => {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        props.onPress();
      }}
    >
      {props.children}
    </g>
  );
}
