import { type Ref, useImperativeHandle, useLayoutEffect, useRef } from "react";

import type { IndexedText } from "../text/offsets";
import { Canvas } from "./Canvas";
import type { CanvasEvents, CanvasHandle, Scene } from "./scene";

export interface CanvasViewProps extends CanvasEvents {
  /** Keep it between renders: another one starts the canvas afresh. */
  text: IndexedText;
  scene: Scene;
  ref?: Ref<CanvasHandle>;
  className?: string;
}

/**
 * As wide as its parent and as tall as the text; an ancestor scrolls. The text takes the parent's
 * `--canvas-font-size` if it has one. Keys and focus are left to the page.
 */
export function CanvasView({ text, scene, ref, className, ...events }: CanvasViewProps) {
  const host = useRef<HTMLDivElement>(null);
  const canvas = useRef<Canvas>(null);

  useLayoutEffect(() => {
    const made = new Canvas(host.current!, text);
    canvas.current = made;
    return () => made.destroy();
  }, [text]);

  useLayoutEffect(() => {
    canvas.current!.events = events;
    canvas.current!.show(scene);
  });

  useImperativeHandle(
    ref,
    () => ({
      reveal: (place) => canvas.current!.reveal(place),
      rectOf: (place) => canvas.current!.rectOf(place),
      offsetOnNextLine: (offset, direction) => canvas.current!.offsetOnNextLine(offset, direction),
    }),
    [],
  );

  return <div ref={host} className={className} />;
}
