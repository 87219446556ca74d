// Decides what each frame draws. The frame that shows a tap paints only cards, so that a slow phone
// shows it soon. Reaches, counts, scores and panels follow in the next.

/** How long a press can keep all but the canvas waiting. Most taps are over by then. */
const PRESS_MS_MAX = 200;

export class Frames {
  isAsked = false;
  areCardsDue = false;
  areReachesDue = false;
  isRestDue = false;
  /** Whether the coming frame shows a tap. */
  isForTap = false;
  /** Runs while a press is young enough to be a tap. */
  pressTimer = 0;

  /** @param {Record<"cards" | "reaches" | "canvas" | "rest", () => void>} drawings */
  constructor(drawings) {
    this.drawings = drawings;
  }

  /** However often the state changes, it is drawn once a frame. */
  noteChange() {
    this.areCardsDue = this.areReachesDue = this.isRestDue = true;
    this.ask();
  }

  noteReach() {
    this.areReachesDue = true;
    this.ask();
  }

  /** Keeps the page free for the tap that a press is about to become. */
  notePress() {
    this.pressTimer ||= setTimeout(() => this.endPress(), PRESS_MS_MAX);
  }

  endPress() {
    clearTimeout(this.pressTimer);
    this.pressTimer = 0;
    this.ask();
  }

  /** Moves the cards at once, so that the work is done while the browser waits for its frame. */
  showTap() {
    if (this.pressTimer) this.endPress();
    this.isForTap ||= this.areCardsDue;
    this.drawCards();
  }

  ask() {
    if (!this.isAsked) requestAnimationFrame(() => this.draw());
    this.isAsked = true;
  }

  draw() {
    this.isAsked = false;
    this.drawCards();
    if (!this.isForTap) this.drawReaches();
    this.drawings.canvas();
    if (this.isForTap) this.ask();
    else if (!this.pressTimer) this.drawRest();
    this.isForTap = false;
  }

  drawCards() {
    if (!this.areCardsDue) return;
    this.areCardsDue = false;
    this.drawings.cards();
  }

  drawReaches() {
    if (!this.areReachesDue) return;
    this.areReachesDue = false;
    this.drawings.reaches();
  }

  drawRest() {
    if (!this.isRestDue) return;
    this.isRestDue = false;
    this.drawings.rest();
  }
}
