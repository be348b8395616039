/** What the chips, relation labels and stubs say, and how wide that is. */

import styles from "./drawing.module.css";
import { html, svg } from "./elements";
import type { SceneItem } from "./scene";

/** Outlines on a square of 10. */
const ICONS = {
  up: "M5 9V1.5M2 4.5l3-3 3 3",
  down: "M5 1v7.5M2 5.5l3 3 3-3",
  note: "M1 1.5h8v5.5H5L3 9V7H1z",
  flag: "M2.2 9.5V1h6.3L7 3.3l1.5 2.3H2.2",
  invalid: "M5 1a4 4 0 1 0 0 8 4 4 0 0 0 0-8M2.2 2.2l5.6 5.6",
};

export type Icon = keyof typeof ICONS;
export type Caption = ({ name: string } | { detail: string } | { icon: Icon })[];

/** These agree with the stylesheet's `.label`. */
const FONT_SIZE = 11;
const ICON_WIDTH = 10;
const GAP = 3;
const PADDING = 4;

export function captionOf(item: SceneItem): Caption {
  const caption: Caption = [{ name: item.label }];
  if (item.invalid) caption.unshift({ icon: "invalid" });
  if (item.badge) caption.push({ detail: item.badge });
  if (item.suggested && item.confidence != null) {
    caption.push({ detail: `${Math.round(item.confidence * 100)}%` });
  }
  if (item.notes?.length) caption.push({ icon: "note" });
  if (item.flagged) caption.push({ icon: "flag" });
  return caption;
}

export function labelElement(caption: Caption, className: string | undefined): HTMLElement {
  const label = html(`${styles.label} ${className}`);
  for (const part of caption) {
    if ("name" in part) label.append(html(styles.name, part.name));
    else if ("detail" in part) label.append(html(styles.detail, part.detail));
    else {
      const icon = svg("svg", styles.icon);
      icon.dataset.icon = part.icon;
      icon.append(svg("path", "", ICONS[part.icon]));
      label.append(icon);
    }
  }
  return label;
}

/** Measures captions off the page, so that laying out a block reads nothing but its words. */
export class Ruler {
  private readonly context = document.createElement("canvas").getContext("2d")!;
  private readonly widths = new Map<string, number>();

  constructor(private readonly fontFamily: string) {}

  private text(text: string, weight: number): number {
    const key = `${weight}${text}`;
    let width = this.widths.get(key);
    if (width === undefined) {
      this.context.font = `${weight} ${FONT_SIZE}px ${this.fontFamily}`;
      width = Math.ceil(this.context.measureText(text).width);
      this.widths.set(key, width);
    }
    return width;
  }

  width(caption: Caption): number {
    return caption.reduce(
      (sum, part) => {
        if ("icon" in part) return sum + ICON_WIDTH;
        return sum + ("name" in part ? this.text(part.name, 600) : this.text(part.detail, 400));
      },
      2 * PADDING + GAP * (caption.length - 1),
    );
  }
}
