// A player who reconnects as the page and the Python client do, and checks what the log promises.
const { randomUUID } = require("node:crypto");
const { Player } = require("../clients/nertz-player.js");
const { nowMs } = require("../load.js");

const PATIENCE_MS = 5000;
const CHECK_MS = 250;
const FINAL_CODES = [4401, 4404, 4409, 4410];
// The page's, then the Python client's. Players take them by turns.
const BACK_OFFS = [
  { firstMs: 200, mostMs: 3000 },
  { firstMs: 100, mostMs: 1500 },
];

// Of all the players in this process.
const tally = { dials: 0, resent: 0, lost: 0, twice: 0, gaps: 0, skips: 0, unseen: 0, ended: 0 };

const online = new Set();
setInterval(() => {
  for (const player of online) player.checkPatience();
}, CHECK_MS).unref();

let made = 0;

class ReturningPlayer extends Player {
  client = randomUUID();
  backOff = BACK_OFFS[made++ % BACK_OFFS.length];
  retryMs = this.backOff.firstMs;
  // Where it goes when it loses its socket.
  fallback = this.address;
  seq = null;
  judgedId = 0;
  // Held until this socket has caught up.
  welcome = null;
  hasSkipped = false;
  isLive = false;
  isPaused = false;
  // Since when it has been caught up at a table that is not paused, or null if it is not.
  playingSinceMs = null;

  connect() {
    super.connect({ cursor: this.cursor, client: this.client });
    this.dialledMs = nowMs();
    online.add(this);
    tally.dials++;
  }

  hangUp() {
    super.hangUp();
    clearTimeout(this.retryTimer);
    online.delete(this);
    Object.assign(this, { isLive: false, welcome: null, playingSinceMs: null });
  }

  lose(code) {
    super.lose(code);
    this.hangUp();
    if (FINAL_CODES.includes(code)) {
      tally.ended++;
      return;
    }
    this.address = this.fallback;
    this.retryTimer = setTimeout(() => this.connect(), this.retryMs * (0.5 + Math.random() / 2));
    this.retryMs = Math.min(2 * this.retryMs, this.backOff.mostMs);
  }

  checkPatience() {
    const [oldest] = this.unanswered.values();
    const sinceMs = this.isLive ? oldest?.sentMs : this.dialledMs;
    if (nowMs() - sinceMs > PATIENCE_MS) this.lose("no answer");
  }

  transmit(pending) {
    if (!this.isLive) return;
    if (pending.sentMs) tally.resent++;
    pending.sentMs = nowMs();
    super.transmit(pending);
  }

  take(frame) {
    this.cursor = frame.cursor ?? this.cursor;
    super.take(frame);
    if (frame.type === "welcome") this.welcome = frame;
    if (frame.type === "view") this.takeView(frame);
    if (this.welcome && this.seq !== null && this.seq >= this.welcome.seq) this.goLive();
    if (this.isLive && !this.isPaused) this.playingSinceMs ??= nowMs();
    else this.playingSinceMs = null;
  }

  takeView({ seq, view }) {
    if (this.seq !== null && seq !== this.seq) {
      tally.skips++;
      this.hasSkipped = true;
      const isHandOver = ["waiting", "between"].includes(view.phase);
      if (isHandOver && view.seats[this.view.seat]?.ready === false) this.afterHand();
    }
    this.seq = seq;
    this.isPaused = view.phase === "paused";
  }

  hear(event) {
    if (event.seq !== this.seq + 1) tally.gaps++;
    this.seq = event.seq;
    if (event.by === this.player && event.id) {
      if (event.id <= this.judgedId) tally.twice++;
      this.judgedId = Math.max(this.judgedId, event.id);
    }
    if (["paused", "resumed", "started"].includes(event.type))
      this.isPaused = event.type === "paused";
    super.hear(event);
  }

  goLive() {
    const { last_id: lastId } = this.welcome;
    Object.assign(this, { isLive: true, welcome: null, retryMs: this.backOff.firstMs });
    for (const [id, pending] of this.unanswered) {
      if (id > lastId) {
        this.transmit(pending);
      } else {
        // The server calls it judged. Only a view can have hidden its outcome.
        tally[this.hasSkipped ? "unseen" : "lost"]++;
        this.unanswered.delete(id);
      }
    }
    this.hasSkipped = false;
  }
}

module.exports = { ReturningPlayer, tally };
