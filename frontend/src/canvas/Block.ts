import { type Layout, layOut, type Page, ROW_HEIGHT } from "../text/layout";
import type { IndexedText, Span } from "../text/offsets";
import styles from "./canvas.module.css";
import { type Content, type Contents, endOf, startOf } from "./contents";
import { chipCaption } from "./drawing";
import { html } from "./elements";
import type { Ruler } from "./labels";
import { Picture } from "./Picture";
import { Words } from "./Words";

/** What all the blocks of a canvas share. A new one means that the text has wrapped anew. */
export interface Metrics extends Omit<Page, "lines"> {
  fontSize: number;
  ruler: Ruler;
}

/** A stretch of the text with its drawing. Each step either reads the page or writes it. */
export class Block {
  readonly element = html(styles.block);
  /** Holds the selection, the caret and the handles, which change without a new layout. */
  readonly marks = html(styles.marks);
  readonly words: Words;
  layout: Layout | null = null;
  picture: Picture | null = null;
  private metrics: Metrics | null = null;
  private contents: Contents | null = null;
  private signature = "";

  constructor(
    text: IndexedText,
    readonly span: Span,
    readonly index: number,
  ) {
    this.words = new Words(text, span);
    this.element.append(this.words.element);
  }

  /** Writes. Gives a block that is not laid out about the height that it will have. */
  estimate({ width, lineHeight, fontSize }: Metrics, items: number): void {
    const perLine = width / (fontSize * 0.48);
    const lines = this.words.node.data
      .replace(/\n$/, "")
      .split("\n")
      .reduce((sum, line) => sum + Math.max(1, Math.ceil(line.length / perLine)), 0);
    const height = lines * lineHeight + Math.round(items * ROW_HEIGHT * 0.6);
    this.element.style.minHeight = `${height}px`;
  }

  isCurrent(metrics: Metrics, contents: Contents): boolean {
    return this.metrics === metrics && this.contents === contents;
  }

  /** Writes. */
  prepare(metrics: Metrics): void {
    this.element.dataset.near = "";
    if (this.metrics === metrics) return;
    this.metrics = metrics;
    this.signature = "";
    // The width is fixed, so that a scroll bar that comes or goes cannot move words under labels.
    this.words.element.style.width = `${metrics.width}px`;
    this.words.reset(metrics.width, metrics.lineHeight);
  }

  /** Reads. Returns the step that writes, or null if the block looks as it did. */
  measure(contents: Contents): (() => void) | null {
    const before = this.contents;
    this.contents = contents;
    if (this.signature && before && contents.isUnchanged(this.index, before)) return null;
    const content = contents.of(this.index);
    const signature = JSON.stringify(content);
    if (signature === this.signature) return null;
    this.signature = signature;
    this.words.countLines();
    const layout = this.layOut(content, this.metrics!);
    return () => {
      this.layout = layout;
      (this.picture ??= this.addPicture()).show(layout, content);
      this.words.spread(layout.tops);
      this.element.style.minHeight = `${layout.tops.at(-1)}px`;
    };
  }

  private layOut({ entities, relations }: Content, { ruler, ...page }: Metrics): Layout {
    return layOut(
      entities.map((look) => ({
        id: look.id,
        fragments: look.spans.map((span) => this.words.boxes(span)),
        size: endOf(look) - startOf(look),
        continued: startOf(look) < this.span[0],
        chipWidth: (continued) => ruler.width(chipCaption(look, continued)),
      })),
      relations.map(({ id, source, target, onlyAt, caption, stubs }) => ({
        id,
        source,
        target,
        onlyAt,
        labelWidth: (stub) => ruler.width(stub ? stubs[stub] : caption),
      })),
      { ...page, lines: this.words.lines },
    );
  }

  private addPicture(): Picture {
    const picture = new Picture();
    this.element.prepend(picture.tints);
    this.element.append(picture.labels, this.marks);
    return picture;
  }

  /** Writes. The room stays, so that nothing moves. */
  undraw(): void {
    delete this.element.dataset.near;
    this.picture?.tints.remove();
    this.picture?.labels.remove();
    this.marks.remove();
    this.layout = this.picture = this.contents = null;
    this.signature = "";
  }

  /** Reads. The corner that the layout's coordinates count from. */
  origin(): DOMRect {
    return this.words.element.getBoundingClientRect();
  }
}
