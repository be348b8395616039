import type { IndexedText } from "../text/offsets";
import type { CanvasEvents, CanvasHandle, Place, Scene } from "./scene";

export class Canvas implements CanvasHandle {
  events: CanvasEvents = {};
  scene: Scene = { entities: [], relations: [] };

  constructor(
    private readonly host: HTMLElement,
    text: IndexedText,
  ) {
    host.textContent = text.string;
  }

  show(scene: Scene): void {
    this.scene = scene;
  }

  reveal: (place: Place) => void = () => this.host.scrollIntoView();
  rectOf: CanvasHandle["rectOf"] = () => this.host.getBoundingClientRect();
  offsetOnNextLine: CanvasHandle["offsetOnNextLine"] = () => null;

  destroy(): void {
    this.host.replaceChildren();
  }
}
