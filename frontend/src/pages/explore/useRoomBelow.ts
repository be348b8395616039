import { type RefObject, useLayoutEffect, useState } from "react";

/** The pixels from an element's top to the window's lower edge, with the page scrolled to its top. */
export function useRoomBelow(element: RefObject<Element | null>): number {
  const [room, setRoom] = useState(0);
  useLayoutEffect(() => {
    const measure = () => {
      const top = element.current?.getBoundingClientRect().top ?? 0;
      setRoom(Math.round(innerHeight - top - scrollY));
    };
    measure();
    // Whatever grows above the element makes the page grow too.
    const page = new ResizeObserver(measure);
    page.observe(element.current!.closest("main")!);
    addEventListener("resize", measure);
    return () => {
      page.disconnect();
      removeEventListener("resize", measure);
    };
  }, [element]);
  return room;
}
