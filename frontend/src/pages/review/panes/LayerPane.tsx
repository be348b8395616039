import { type ReactNode, type Ref, useEffect, useImperativeHandle, useMemo, useRef } from "react";
import { CanvasView } from "../../../canvas/CanvasView";
import type { CanvasHandle } from "../../../canvas/scene";
import type { IndexedText, Span } from "../../../text/offsets";
import styles from "./LayerPane.module.css";
import { type Figure, sceneOf } from "./scenes";

/** What stands out: some items, and the words that they are on. */
export interface Focus {
  keys: string[];
  spans: readonly Span[];
}

export interface PaneHandle {
  /** Scrolls until the line with this offset is at the top. */
  follow(offset: number): void;
}

interface FrameProps {
  name: string;
  heading: ReactNode;
  isGold: boolean;
  /** It takes all the height that is left. */
  fills?: boolean;
  children: ReactNode;
}

export function PaneFrame({ name, heading, isGold, fills, children }: FrameProps) {
  return (
    <section
      className={styles.pane}
      data-gold={isGold || undefined}
      data-fills={fills || undefined}
      aria-label={name}
    >
      <div className={styles.heading}>{heading}</div>
      {children}
    </section>
  );
}

interface Props extends Omit<FrameProps, "children"> {
  text: IndexedText;
  figures: Figure[];
  focus: Focus;
  onPick: (author: string, id: string) => void;
  /** The person has scrolled, and this offset is now at the top. */
  onScroll?: (offset: number) => void;
  ref?: Ref<PaneHandle>;
}

export function LayerPane({ text, figures, focus, onPick, onScroll, ref, ...frame }: Props) {
  const canvas = useRef<CanvasHandle>(null);
  const scroller = useRef<HTMLDivElement>(null);
  const isLeading = useRef(false);

  const { scene, subject } = useMemo(() => {
    const own = figures.filter(({ keys }) => keys.some((key) => focus.keys.includes(key)));
    // An entity shows its own boundaries, which a mark over all the disputed words would hide.
    const pending = own.some(({ drawn }) => "spans" in drawn) ? [] : focus.spans;
    const scene = { ...sceneOf(figures, new Set(own)), pending };
    return { scene, subject: own[0]?.drawn.id };
  }, [figures, focus]);

  const [start, end] = focus.spans[0] ?? [];
  useEffect(() => {
    isLeading.current = false;
    if (start === undefined) return;
    canvas.current!.reveal([start, end!]);
    if (subject) canvas.current!.reveal(subject);
  }, [subject, start, end]);

  useImperativeHandle(ref, () => ({
    follow(offset) {
      const place: Span = [offset, Math.min(offset + 1, text.length)];
      isLeading.current = false;
      canvas.current!.reveal(place);
      const line = canvas.current!.rectOf(place);
      const { top } = scroller.current!.getBoundingClientRect();
      if (line) scroller.current!.scrollBy(0, line.top - top - line.height);
    },
  }));

  const lead = () => (isLeading.current = true);
  function pick(id: string) {
    const { author, item } = figures.find(({ drawn }) => drawn.id === id)!.sources[0]!;
    onPick(author, item.id);
  }

  return (
    <PaneFrame {...frame}>
      <div
        ref={scroller}
        className={styles.text}
        tabIndex={0}
        onWheel={lead}
        onPointerDown={lead}
        onKeyDown={(event) => event.key.startsWith("Page") && lead()}
      >
        <CanvasView
          ref={canvas}
          text={text}
          scene={scene}
          onClickEntity={pick}
          onClickRelation={pick}
          onVisibleRange={([offset]) => isLeading.current && onScroll?.(offset)}
        />
      </div>
    </PaneFrame>
  );
}
