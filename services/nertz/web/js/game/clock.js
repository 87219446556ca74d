// The server's clock, from pings. The device's own time of day is not used.

const SAMPLES = 8;

export class ServerClock {
  /** @type {{tripMs: number, offsetMs: number}[]} */
  samples = [];

  /** @param {number} sentAt @param {number} serverMs @param {number} answeredAt */
  note(sentAt, serverMs, answeredAt) {
    const sample = { tripMs: answeredAt - sentAt, offsetMs: serverMs - (sentAt + answeredAt) / 2 };
    // Two samples that cannot both be right mean that a clock has jumped, as it does in sleep.
    const agreeing = this.samples.filter(
      ({ tripMs, offsetMs }) =>
        Math.abs(offsetMs - sample.offsetMs) <= (tripMs + sample.tripMs) / 2 + 5,
    );
    this.samples = [...agreeing, sample].slice(-SAMPLES);
  }

  /** The server's time, or null before any pong. It trusts the quickest trip, which errs least. */
  now(at = performance.now()) {
    const [best] = [...this.samples].sort((a, b) => a.tripMs - b.tripMs);
    return best ? at + best.offsetMs : null;
  }
}
