import { hasColumns, splitIntoBlocks } from "../text/blocks";
import { countWhile } from "../text/lists";
import type { IndexedText, Span } from "../text/offsets";
import { Block, type Metrics } from "./Block";
import styles from "./canvas.module.css";
import { Contents } from "./contents";
import { html } from "./elements";
import { Ruler } from "./labels";
import type { Scene } from "./scene";
import { Viewport } from "./viewport";

/** A text up to this length is shown larger, and given all the room that its arcs can use. */
const SHORT_TEXT = 800;

/** The blocks of a text, of which only those near the viewport are measured and drawn. */
export class Sheet {
  readonly element = html(styles.canvas);
  /** As wide as the text and of no height, so that watching it reports changes of width alone. */
  readonly gauge = html(styles.gauge);
  readonly viewport = new Viewport(this.element);
  readonly blocks: Block[];
  readonly drawn = new Set<Block>();
  contents: Contents;
  metrics: Metrics | null = null;
  private readonly spans: Span[];

  constructor(
    readonly text: IndexedText,
    /** Called after some blocks were drawn. */
    private readonly onDraw: () => void,
  ) {
    this.spans = splitIntoBlocks(text);
    this.blocks = this.spans.map((span, index) => new Block(text, span, index));
    this.contents = new Contents(text, this.spans, { entities: [], relations: [] });
    this.element.dataset.canvas = "";
    this.element.toggleAttribute("data-columns", hasColumns(text.string));
    this.element.toggleAttribute("data-short", text.length <= SHORT_TEXT);
    this.element.append(this.gauge, ...this.blocks.map((block) => block.element));
  }

  setItems(scene: Scene): void {
    this.contents = new Contents(this.text, this.spans, scene);
  }

  blockAt(offset: number): Block {
    return this.blocks[this.contents.blockAt(offset)]!;
  }

  /** The block at a height in the window, or the nearest. */
  blockAtHeight(y: number): Block {
    const isAbove = (index: number) =>
      this.blocks[index]!.element.getBoundingClientRect().bottom <= y;
    return this.blocks[countWhile(this.blocks.length - 1, isAbove)]!;
  }

  private updateMetrics(): void {
    const width = this.gauge.clientWidth;
    const style = getComputedStyle(this.gauge);
    const fontSize = parseFloat(style.fontSize);
    if (!width || (width === this.metrics?.width && fontSize === this.metrics.fontSize)) return;
    const isFirst = !this.metrics;
    const roomy = this.text.length <= SHORT_TEXT;
    const lineHeight = Math.round(fontSize * (roomy ? 1.5 : 1.45));
    const ruler = this.metrics?.ruler ?? new Ruler(style.fontFamily);
    this.metrics = { width, fontSize, lineHeight, roomy, ruler };
    this.element.style.setProperty("--line", `${lineHeight}px`);
    if (!isFirst) return;
    for (const block of this.blocks) {
      block.estimate(this.metrics, this.contents.countIn(block.index));
    }
  }

  /** Brings blocks up to date: all the reading, then all the writing. False if none changed. */
  draw(blocks: readonly Block[]): boolean {
    const { metrics, contents } = this;
    if (!metrics) return false;
    const stale = blocks.filter((block) => !block.isCurrent(metrics, contents));
    for (const block of stale) block.prepare(metrics);
    const writes = stale.map((block) => block.measure(contents)).filter((write) => write !== null);
    for (const write of writes) write();
    for (const block of stale) this.drawn.add(block);
    if (writes.length) this.onDraw();
    return writes.length > 0;
  }

  /**
   * Find-in-page takes the focus and centres its match, which making room in a block for the first
   * time would push off the screen. So it is scrolled back. With the focus here it is the
   * person who scrolls, and scrolling for them would cut their scroll short.
   */
  private drawMiddleInPlace(): void {
    if (document.hasFocus() || !this.drawn.size) return;
    const { top, bottom } = this.viewport.bounds();
    const y = (top + bottom) / 2;
    const block = this.blockAtHeight(y);
    if (block.words.tops.length) return;
    const line = Math.max(0, Math.floor((y - block.origin().top) / this.metrics!.lineHeight));
    this.draw([block]);
    const { tops, lines } = block.words;
    if (line < lines) this.viewport.scrollBy(block.origin().top + tops[line]! - y);
  }

  /** Draws the blocks within some pixels of the viewport, and returns them. */
  drawWithin(margin: number): Block[] {
    this.updateMetrics();
    this.drawMiddleInPlace();
    let near: Block[];
    // Drawing changes heights, which may bring more blocks near.
    do {
      const { top, bottom } = this.viewport.bounds();
      const first = this.blockAtHeight(top - margin).index;
      near = this.blocks.slice(first, this.blockAtHeight(bottom + margin).index + 1);
    } while (this.draw(near));
    return near;
  }

  /** Draws what is within a screen of the viewport, and drops the drawings of the rest. */
  drawNear(): void {
    const near = this.drawWithin(innerHeight);
    for (const block of this.drawn) {
      if (near.includes(block)) continue;
      block.undraw();
      this.drawn.delete(block);
    }
  }
}
