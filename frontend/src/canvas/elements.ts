import type { Stretch } from "../text/segments";

export function html(className = "", text = ""): HTMLElement {
  const element = document.createElement("div");
  element.className = className;
  element.textContent = text;
  return element;
}

export function svg(tag: "svg" | "g" | "path", className = "", path?: string): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  element.setAttribute("class", className);
  if (path) element.setAttribute("d", path);
  return element;
}

export function placed(element: HTMLElement, { left, right }: Stretch, top: number): HTMLElement {
  Object.assign(element.style, { left: `${left}px`, top: `${top}px`, width: `${right - left}px` });
  return element;
}
