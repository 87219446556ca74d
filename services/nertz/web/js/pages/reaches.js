// The cards that rivals have picked up: from the socket's frames to their drawing.

/** @import { Board } from "../draw/board.js" */
/** @import { State } from "../game/state.js" */
/** @import { Extra, Frame } from "../game/types.js" */
import { settings } from "../device/settings.js";
import { ReachLayer } from "../draw/reaches.js";
import { Reaches } from "../game/reaches.js";

export class TableReaches {
  reaches = new Reaches();
  /** Runs until the oldest reach would end by itself. */
  timer = 0;

  /** @param {Board} board @param {State} state @param {() => void} onChange Should have `draw` called. */
  constructor(board, state, onChange) {
    this.state = state;
    this.layer = new ReachLayer(board);
    this.onChange = onChange;
  }

  /** @param {Frame | Extra} frame */
  receive(frame) {
    const { reaches } = this;
    if (frame.type === "welcome") reaches.held.clear();
    if (frame.type === "events") for (const event of frame.events) reaches.applyEvent(event);
    if (frame.type === "reach" && reaches.receive(frame, performance.now()) && settings.reaches) {
      this.onChange();
    }
  }

  draw() {
    const { confirmed: view, connection, seat } = this.state;
    const now = performance.now();
    const isShown = view && settings.reaches && connection === "live";
    const shown = isShown ? this.reaches.shownIn(view, now).filter((one) => one.seat !== seat) : [];
    this.layer.draw(shown, view);
    if (!shown.length || this.timer) return;
    this.timer = setTimeout(() => {
      this.timer = 0;
      this.onChange();
    }, this.reaches.nextEnd - now);
  }
}
