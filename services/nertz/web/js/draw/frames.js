// Decides what each frame draws. A frame in which cards move draws nothing else, so that a slow phone
// shows it soon. Counts, scores, panels and reaches follow in the next.

/** How long a press can keep all but the cards waiting. Most taps are over by then. */
const PRESS_MS_MAX = 200;

export class Frames {
  isAsked = false;
  areCardsDue = false;
  isRestDue = false;
  /** Whether the coming frame is for cards alone. */
  isForCards = false;
  /** Whether the last one was. Rivals' cards cannot then keep the rest waiting again. */
  wasForCards = false;
  /** Runs while a press is young enough to be a tap. */
  pressTimer = 0;

  /** @param {{cards: () => boolean, rest: () => void, reaches: () => void}} drawings
   *   `cards` returns whether any has moved.
   */
  constructor(drawings) {
    this.drawings = drawings;
  }

  /** However often the state changes, it is drawn once a frame. */
  noteChange() {
    this.areCardsDue = this.isRestDue = true;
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

  /** Draws the cards at once, so that the work is done while the browser waits for its frame. */
  showTap() {
    if (this.pressTimer) this.endPress();
    this.isForCards ||= this.areCardsDue;
    this.drawCards();
  }

  ask() {
    if (!this.isAsked) requestAnimationFrame(() => this.draw());
    this.isAsked = true;
  }

  draw() {
    this.isAsked = false;
    const haveMoved = this.drawCards();
    this.wasForCards = this.isForCards || (haveMoved && !this.wasForCards);
    this.isForCards = false;
    if (this.wasForCards) {
      this.ask();
    } else if (!this.pressTimer) {
      this.drawRest();
      this.drawings.reaches();
    }
  }

  drawCards() {
    if (!this.areCardsDue) return false;
    this.areCardsDue = false;
    return this.drawings.cards();
  }

  drawRest() {
    if (!this.isRestDue) return;
    this.isRestDue = false;
    this.drawings.rest();
  }
}
