import { LABEL_HEIGHT, type Point } from "../text/layout";
import { middle } from "../text/segments";
import styles from "./drawing.module.css";
import { startOf } from "./contents";
import { arrowhead } from "./drawing";
import { svg } from "./elements";
import type { ScreenPoint } from "./places";
import type { Sheet } from "./Sheet";

/** An entity's id, or the pointer. */
export type BandEnd = string | ScreenPoint;

/** The curve that stands for a relation while it is being made or moved. */
export class RubberBand {
  private readonly element = svg("svg", styles.rubberBand);

  constructor(private readonly sheet: Sheet) {
    this.element.dataset.rubberBand = "";
    this.element.ariaHidden = "true";
  }

  private locate(end: BandEnd): Point | null {
    const { sheet } = this;
    const corner = sheet.element.getBoundingClientRect();
    if (typeof end !== "string") return [end.x - corner.left, end.y - corner.top];
    const entity = sheet.contents.entities.get(end);
    if (!entity) return null;
    const block = sheet.blockAt(startOf(entity));
    const chip = block.layout?.parts.find(({ id }) => id === end)?.chip;
    // An entity that is too far away to be drawn needs only a direction.
    const { left, top } = chip ? block.origin() : block.element.getBoundingClientRect();
    const [x, y] = chip ? [middle(chip), chip.top] : [corner.width / 2, 0];
    return [left + x - corner.left, top + y - corner.top];
  }

  show(ends: readonly [BandEnd, BandEnd] | null): void {
    const [from, to] = ends?.map((end) => this.locate(end)) ?? [];
    if (!from || !to) return this.element.remove();
    const lift = LABEL_HEIGHT + Math.min(24, Math.abs(to[0] - from[0]) / 10);
    // A curve that goes straight down bows to the side, so as to clear its own chip.
    const bow = to[1] > from[1] ? Math.max(0, 80 - Math.abs(to[0] - from[0])) : 0;
    const bend: Point = [(from[0] + to[0]) / 2 + bow, Math.min(from[1], to[1]) - lift];
    this.element.replaceChildren(
      svg("path", styles.line, `M${from.join()}Q${bend.join()} ${to.join()}`),
      svg("path", styles.arrow, arrowhead(bend, to)),
    );
    this.sheet.element.append(this.element);
  }
}
