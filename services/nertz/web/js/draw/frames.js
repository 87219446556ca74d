// Decides what each frame draws. The frame that shows the player's own tap draws only cards, so that
// a slow phone shows it soon. Counts, scores, panels and reaches follow in the next.

/** How long a press can keep all but the cards waiting. Most taps are over by then. */
const PRESS_MS_MAX = 200;

export class Frames {
  isAsked = false;
  areCardsDue = false;
  isRestDue = false;
  showsTap = false;
  /** Runs while a press is young enough to be a tap. */
  pressTimer = 0;

  /** @param {{cards: () => void, rest: () => void, reaches: () => void}} drawings */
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
    this.showsTap ||= this.areCardsDue;
    this.drawCards();
  }

  ask() {
    if (!this.isAsked) requestAnimationFrame(() => this.draw());
    this.isAsked = true;
  }

  draw() {
    this.isAsked = false;
    this.drawCards();
    if (this.showsTap) {
      this.showsTap = false;
      this.ask();
    } else if (!this.pressTimer) {
      this.drawRest();
      this.drawings.reaches();
    }
  }

  drawCards() {
    if (!this.areCardsDue) return;
    this.areCardsDue = false;
    this.drawings.cards();
  }

  drawRest() {
    if (!this.isRestDue) return;
    this.isRestDue = false;
    this.drawings.rest();
  }
}
