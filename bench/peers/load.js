// The load that every target gets: four seats a table, each sending intents at random moments.
const { setTimeout: sleep } = require("node:timers/promises");

const SEATS = 4;
const MEAN_GAP_MS = 1000;
const TABLES_OPENED_AT_ONCE = 16;
const GRACE_MS = 5000;

// CLOCK_MONOTONIC, which the rig reads too.
const nowMs = () => Number(process.hrtime.bigint()) / 1e6;

const report = (figures) => console.log(JSON.stringify(figures));

let state = 20240229;
function random() {
  state = (state * 48271) % 2147483647;
  return state / 2147483647;
}

// One Poisson stream dealt out at random is an independent Poisson stream for each seat.
function schedule(seats, lengthMs, meanGapMs) {
  const gapMs = () => (-Math.log(random()) * meanGapMs) / seats.length;
  const intents = [];
  for (let due = gapMs(); due < lengthMs; due += gapMs()) {
    const seat = seats[Math.floor(random() * seats.length)];
    intents.push({ seat, due, sent: Infinity, answered: Infinity, refused: false });
  }
  return intents;
}

function percentile(values, share) {
  return Float64Array.from(values).sort()[Math.ceil(values.length * share) - 1];
}

// Resolves to what open(0), open(1) and so on resolve to, with a few under way at a time.
async function openMany(count, open) {
  const opened = [];
  let next = 0;
  async function work() {
    while (next < count) {
      const index = next++;
      opened[index] = await open(index);
    }
  }
  await Promise.all(Array.from({ length: TABLES_OPENED_AT_ONCE }, work));
  return opened;
}

class Load {
  seats = [];
  // Of every play so far. An intent's id is its index.
  intents = [];
  // The intents that were due in the last play's window, timed from its start.
  measured = [];
  start = 0;
  dropped = 0;

  clock = () => nowMs() - this.start;

  // openTable(seats, index) resolves to one send(id) for each seat.
  async seat(tables, openTable) {
    this.seats = Array.from({ length: tables * SEATS }, () => ({
      answered: (id, refused = false) => {
        const intent = this.intents[id];
        if (intent.answered === Infinity)
          Object.assign(intent, { answered: this.clock(), refused });
      },
      dropped: () => this.dropped++,
    }));
    await openMany(tables, async (table) => {
      const seats = this.seats.slice(table * SEATS, (table + 1) * SEATS);
      const senders = await openTable(seats, table);
      for (const [index, send] of senders.entries()) seats[index].send = send;
    });
  }

  // Reports when the window opens, and resolves to what it saw there.
  async play(warmUpS, seconds, meanGapMs = MEAN_GAP_MS) {
    const { clock } = this;
    const [opens, closes] = [warmUpS * 1000, (warmUpS + seconds) * 1000];
    const intents = schedule(this.seats, closes, meanGapMs);
    const firstId = this.intents.length;
    this.intents = this.intents.concat(intents);

    this.start = nowMs();
    report({ opens_at_s: (this.start + opens) / 1000 });
    let loopAtOpening = performance.eventLoopUtilization();
    setTimeout(() => (loopAtOpening = performance.eventLoopUtilization()), opens);

    // Never waits for an answer, so a slow server cannot thin out its own load.
    for (const [index, intent] of intents.entries()) {
      while (clock() < intent.due) await sleep(Math.ceil(intent.due - clock()));
      intent.sent = clock();
      intent.seat.send(firstId + index);
    }
    await sleep(Math.max(0, closes - clock()));
    const busy = performance.eventLoopUtilization(loopAtOpening).utilization;

    const due = intents.filter((intent) => intent.due >= opens);
    while (clock() < closes + GRACE_MS && due.some((intent) => intent.answered === Infinity))
      await sleep(100);

    // An intent with no answer has waited at least until now, and counts as that.
    const end = clock();
    for (const intent of due) intent.delay = Math.min(intent.answered, end) - intent.due;
    this.measured = due;
    const delays = due.map((intent) => intent.delay);
    const lateness = due.map((intent) => intent.sent - intent.due);
    const share = (test) => due.filter(test).length / due.length;
    return {
      offered_per_s: due.length / seconds,
      moves_per_s:
        intents.filter(({ answered }) => answered >= opens && answered < closes).length / seconds,
      answered: share((intent) => intent.answered < Infinity),
      refused: share((intent) => intent.refused),
      p50_ms: percentile(delays, 0.5),
      p99_ms: percentile(delays, 0.99),
      dropped_sockets: this.dropped,
      driver_busy: busy,
      driver_late_p50_ms: percentile(lateness, 0.5),
      driver_late_p99_ms: percentile(lateness, 0.99),
    };
  }
}

module.exports = { Load, SEATS, nowMs, openMany, percentile, report };
