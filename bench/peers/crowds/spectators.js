// Spectators of one table, who note when each outcome reaches them.
const { setTimeout: sleep } = require("node:timers/promises");
const { Player } = require("../clients/nertz-player.js");
const { nowMs, openMany, percentile } = require("../load.js");
const { obey } = require("./orders.js");

const GRACE_MS = 5000;

let spectators = [];
const arrivalsMs = new Map();
const delaysMs = [];
let missed = 0;

class Spectator extends Player {
  hear({ by, id }) {
    if (!by) return;
    const name = `${by} ${id}`;
    if (!arrivalsMs.has(name)) arrivalsMs.set(name, []);
    arrivalsMs.get(name).push(nowMs());
  }
}

obey({
  async watch({ address, table, count }) {
    spectators = await openMany(count, async () => {
      const spectator = new Spectator(address, table, {});
      spectator.connect();
      await spectator.until((frame) => frame.type === "view");
      return spectator;
    });
  },

  // Times these moves from when they were due, as their players do.
  async leave({ moves }) {
    const arrivalsOf = ({ name }) => arrivalsMs.get(name) ?? [];
    const isOnItsWay = (move) => arrivalsOf(move).length < spectators.length;
    const endMs = nowMs() + GRACE_MS;
    while (nowMs() < endMs && moves.some(isOnItsWay)) await sleep(100);
    for (const move of moves) {
      for (const atMs of arrivalsOf(move)) delaysMs.push(atMs - 1000 * move.due_s);
      missed += spectators.length - arrivalsOf(move).length;
    }
    for (const spectator of spectators) spectator.hangUp();
    arrivalsMs.clear();
  },

  delays: () => ({
    p50_ms: percentile(delaysMs, 0.5),
    p99_ms: percentile(delaysMs, 0.99),
    arrived: delaysMs.length,
    missed,
  }),
});
