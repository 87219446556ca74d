// The usual load, in as many plays as the rig asks for, at the same tables.
const { newGuests, newTable } = require("../clients/nertz-api.js");
const { startHand } = require("../clients/nertz.js");
const { Load, SEATS } = require("../load.js");
const { obey } = require("./orders.js");
const { ReturningPlayer, tally } = require("./returning.js");

const load = new Load();
const players = [];
// Of each intent of the load, by its id there: the `by` and `id` that its outcome will carry.
const names = [];
let matches = 0;

class NotingPlayer extends ReturningPlayer {
  play(scheduled) {
    super.play(scheduled);
    names[scheduled] = `${this.player} ${this.lastId}`;
  }

  hear(event) {
    super.hear(event);
    if (event.type === "match_ended" && this.view.seat === 0) matches++;
  }
}

obey({
  // Each plan has a gateway for each seat, and may have a table that is already open.
  async seat({ plans, fallback }) {
    await load.seat(plans.length, async (seats, index) => {
      const { gateways, table: given } = plans[index];
      const guests = await newGuests(gateways[0], SEATS);
      const table = given ?? (await newTable(gateways[0], guests[0], { seats: SEATS }));
      const four = seats.map((seat, n) => new NotingPlayer(gateways[n], table, guests[n], seat));
      for (const [n, player] of four.entries()) {
        player.fallback = fallback ?? player.address;
        players[index * SEATS + n] = player;
      }
      return startHand(four);
    });
    tally.dials = 0;
    return players.filter((_, index) => index % SEATS === 0).map(({ table }) => table);
  },

  play: ({ warm_up_s, seconds, gap_ms }) => load.play(warm_up_s, seconds, gap_ms),

  // Those of the last play's window.
  moves() {
    const firstId = load.intents.length - load.measured.length;
    const numbers = new Map(load.seats.map((seat, number) => [seat, number]));
    return load.measured.map(({ seat, due, delay }, index) => ({
      name: names[firstId + index],
      player: numbers.get(seat),
      due_s: (load.start + due) / 1000,
      delay_ms: delay,
    }));
  },

  matches: () => matches,

  audit: () => ({
    ...tally,
    unanswered: players.reduce((sum, { unanswered }) => sum + unanswered.size, 0),
    playing_since_s: players.map(({ playingSinceMs: ms }) => ms && ms / 1000),
  }),
});
