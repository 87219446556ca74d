// Tables that play a few matches and are left, with players who drop, come back and are replaced.
const { setTimeout: sleep } = require("node:timers/promises");
const { newGuests, newTable } = require("../clients/nertz-api.js");
const { SEATS, nowMs } = require("../load.js");
const { obey } = require("./orders.js");
const { ReturningPlayer, tally } = require("./returning.js");

const HANDS_MAX = 3;
const PUBLIC_SHARE = 0.5;
const DROPS_A_MOVE = 1 / 200;
// In a seat's mean gaps. At the usual pace, a third of the absences outlast `away_s`.
const ABSENCE_GAPS_MAX = 30;
const DESERTIONS_A_MOVE = 1 / 5000;
const REPLACEMENTS_A_MATCH = 1 / 2;
const STEP_MS_MAX = 30_000;
const POLL_MS = 50;

const done = { moves: 0, matches: 0, drops: 0, replacements: 0, desertions: 0 };
const fates = {};
const troubles = [];

const chance = (share) => Math.random() < share;
const anyOf = (list) => list[Math.floor(Math.random() * list.length)];

async function until(what, test) {
  const endMs = nowMs() + STEP_MS_MAX;
  while (!test()) {
    if (nowMs() > endMs) throw new Error(`Waited ${STEP_MS_MAX} ms for ${what}.`);
    await sleep(POLL_MS);
  }
}

class Guest extends ReturningPlayer {
  isAbsent = false;
  isInHand = false;
  isInMatch = false;

  takeView(frame) {
    super.takeView(frame);
    this.isInMatch = frame.view.phase !== "waiting";
    this.isInHand = this.isInMatch && frame.view.phase !== "between";
  }

  hear(event) {
    super.hear(event);
    if (event.type === "dealt") this.isInHand = this.isInMatch = true;
    if (event.type === "hand_ended") this.isInHand = false;
    if (event.type === "match_ended") this.isInMatch = false;
    if (event.type === "left" && event.seat === this.view.seat) this.view.seat = null;
  }

  // Its party says when it is ready.
  afterHand() {}

  dropFor(lengthMs) {
    this.hangUp();
    this.isAbsent = true;
    this.retryTimer = setTimeout(() => this.comeBack(), lengthMs);
  }

  comeBack() {
    if (!this.isAbsent) return;
    clearTimeout(this.retryTimer);
    this.isAbsent = false;
    this.connect();
  }

  async leave() {
    this.send({ type: "leave" });
    await until("a player to leave", () => !this.unanswered.size);
    this.hangUp();
  }
}

class Party {
  guests = [];

  constructor(address, gapMs) {
    Object.assign(this, { address, gapMs, isPublic: chance(PUBLIC_SHARE) });
  }

  async run() {
    try {
      const founders = await newGuests(this.address, SEATS);
      const settings = { seats: SEATS, public: this.isPublic };
      this.table = await newTable(this.address, founders[0], settings);
      fates[this.table] = "in play";
      await Promise.all(founders.map((founder) => this.seat(founder)));
      await this.playHands(1 + Math.floor(Math.random() * HANDS_MAX));
    } catch (error) {
      troubles.push(`${this.table}: ${error.message}`);
      await sleep(1000);
    }
    for (const guest of this.guests) guest.hangUp();
    if (this.table) fates[this.table] = this.isPublic ? "left public" : "left private";
  }

  seat(identity) {
    this.guests.push(new Guest(this.address, this.table, identity));
    return this.guests.at(-1).sit();
  }

  // A match that is on is played out, unless they all desert it.
  async playHands(count) {
    for (let hand = 1; hand <= count || this.guests[0].isInMatch; hand++) {
      if (hand > 1 && !this.guests[0].isInMatch) await this.changeCompany();
      for (const guest of this.guests) guest.send({ type: "ready" });
      await until("a deal", () => this.guests.every((guest) => guest.isInHand));
      if (!(await this.playHand())) return;
      for (const guest of this.guests) guest.comeBack();
      await until("all to be back", () =>
        this.guests.every((guest) => guest.isLive && !guest.isInHand),
      );
      if (!this.guests[0].isInMatch) done.matches++;
    }
    // The others just close their tabs.
    await Promise.all(this.guests.filter(() => chance(1 / 2)).map((guest) => guest.leave()));
  }

  // Resolves to whether they stayed to its end.
  async playHand() {
    while (this.guests.every((guest) => guest.isInHand)) {
      const guest = anyOf(this.guests);
      if (chance(DESERTIONS_A_MOVE)) {
        done.desertions++;
        return false;
      }
      if (guest.isLive && chance(DROPS_A_MOVE)) {
        guest.dropFor(Math.random() * ABSENCE_GAPS_MAX * this.gapMs);
        done.drops++;
      } else if (guest.isLive) {
        guest.play();
        done.moves++;
      }
      await sleep((-Math.log(1 - Math.random()) * this.gapMs) / SEATS);
    }
    return true;
  }

  // A public table also takes the seat of whoever was away when the match ended.
  async changeCompany() {
    if (chance(REPLACEMENTS_A_MATCH)) await anyOf(this.guests).leave();
    const gone = this.guests.filter((guest) => guest.view.seat === null);
    for (const guest of gone) guest.hangUp();
    this.guests = this.guests.filter((guest) => !gone.includes(guest));
    for (const newcomer of await newGuests(this.address, gone.length)) await this.seat(newcomer);
    done.replacements += gone.length;
  }
}

async function keepTable(address, gapMs) {
  for (;;) await new Party(address, gapMs).run();
}

obey({
  start({ address, tables, gap_ms }) {
    for (let table = 0; table < tables; table++) keepTable(address, gap_ms);
  },

  progress: () => ({ done, fates, troubles, faults: tally.lost + tally.twice + tally.gaps }),
});
