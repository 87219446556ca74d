// The usual load from players who also ping and reach as the page does, at tables with house bots.
const { newGuests, newTable } = require("../clients/nertz-api.js");
const { Player } = require("../clients/nertz-player.js");
const { startHand } = require("../clients/nertz.js");
const { Load, SEATS, nowMs } = require("../load.js");
const { obey } = require("./orders.js");

const PING_MS = 1250;
const BUSY_PING_MS = 5000;
const CHECK_MS = 250;

const load = new Load();
const players = [];
const done = { hands: 0, bot_moves: 0, pings: 0, reaches_sent: 0, reaches_heard: 0 };

class PagePlayer extends Player {
  heardMs = nowMs();
  pingedMs = nowMs() - Math.random() * BUSY_PING_MS;
  held = null;

  connect() {
    super.connect({ extras: true });
  }

  take(frame) {
    this.heardMs = nowMs();
    super.take(frame);
    if (frame.type === "reach") done.reaches_heard++;
    if (frame.type === "events" && !this.unanswered.size) this.reach();
  }

  hear(event) {
    super.hear(event);
    if (this.view.seat !== 0) return;
    if (event.type === "hand_ended") done.hands++;
    if (["moved", "flipped"].includes(event.type) && !event.by) done.bot_moves++;
  }

  // It holds the card that it will play next, and lets go when it has none.
  reach() {
    const { card = null, to: over = null } = this.view.greedyMove([]) ?? {};
    if (card === this.held) return;
    this.held = card;
    this.socket.send(JSON.stringify({ type: "reach", card, over }));
    done.reaches_sent++;
  }

  pingIfDue() {
    const now = nowMs();
    if (now - this.pingedMs < (now - this.heardMs < PING_MS ? BUSY_PING_MS : PING_MS)) return;
    this.pingedMs = now;
    this.socket.send('{"type":"ping"}');
    done.pings++;
  }
}

obey({
  async seat({ address, tables, bots }) {
    await load.seat(tables, async (seats) => {
      const guests = await newGuests(address, SEATS);
      const table = await newTable(address, guests[0], { seats: SEATS + bots.length, bots });
      const four = seats.map((seat, n) => new PagePlayer(address, table, guests[n], seat));
      players.push(...four);
      return startHand(four);
    });
    // Each page has a timer of its own, so they do not ping together.
    for (const player of players)
      setTimeout(() => setInterval(() => player.pingIfDue(), CHECK_MS), Math.random() * CHECK_MS);
  },

  play({ warm_up_s, seconds }) {
    setTimeout(() => {
      for (const name in done) done[name] = 0;
    }, warm_up_s * 1000);
    return load.play(warm_up_s, seconds);
  },

  done: () => done,
});
