// One player on the JSON socket, who tells a seat of the load what became of its intents.
const WebSocket = require("ws");
const { View } = require("./nertz-view.js");

const NO_SEAT = { answered() {}, dropped() {} };

exports.Player = class Player {
  unanswered = new Map();
  lastId = 0;
  waiting = null;

  constructor(address, table, { player, token }, seat = NO_SEAT) {
    Object.assign(this, { address, table, player, token, seat, view: new View(player) });
  }

  async sit() {
    this.connect();
    await this.until((frame) => frame.type === "view");
    this.send({ type: "sit" });
    await this.until(() => this.view.seat !== null);
  }

  // Resolves, once the hand has started, to the load's send(id).
  async ready() {
    this.send({ type: "ready" });
    await this.until(() => this.view.playing);
    return (scheduled) => this.play(scheduled);
  }

  play(scheduled) {
    const unsettled = [...this.unanswered.values()].flatMap(({ places }) => places);
    const move = this.view.greedyMove(unsettled);
    if (move) this.send({ type: "move", ...move }, { scheduled, places: [move.from, move.to] });
    else this.send({ type: "flip" }, { scheduled, places: ["waste"] });
  }

  connect(hello = {}) {
    const socket = new WebSocket(`ws://${this.address}/ws/tables/${this.table}`);
    socket.on("open", () =>
      socket.send(JSON.stringify({ type: "hello", token: this.token, ...hello })),
    );
    socket.on("error", (error) => this.waiting?.reject(error));
    socket.on("close", (code) => this.lose(code));
    socket.on("message", (data) => {
      const frame = JSON.parse(data);
      this.take(frame);
      if (!this.waiting?.test(frame)) return;
      this.waiting.resolve();
      this.waiting = null;
    });
    this.socket = socket;
  }

  hangUp() {
    this.socket.removeAllListeners().on("error", () => {});
    this.socket.terminate();
  }

  lose(code) {
    this.seat.dropped();
    this.waiting?.reject(new Error(`The socket closed with ${code}.`));
  }

  until(test) {
    return new Promise((resolve, reject) => (this.waiting = { test, resolve, reject }));
  }

  send(intent, { scheduled, places = [] } = {}) {
    const id = ++this.lastId;
    const pending = { text: JSON.stringify({ id, ...intent }), scheduled, places };
    this.unanswered.set(id, pending);
    this.transmit(pending);
  }

  transmit({ text }) {
    this.socket.send(text);
  }

  take(frame) {
    if (frame.type === "events") for (const event of frame.events) this.hear(event);
    else if (frame.type === "view") this.view.replace(frame.view);
    else if (frame.type === "error") {
      // Turned away, not judged: to the load it stays unanswered.
      this.unanswered.delete(frame.id);
      this.waiting?.reject(new Error(`Turned away: ${JSON.stringify(frame)}`));
    }
  }

  hear(event) {
    this.view.fold(event);
    if (event.type === "hand_ended") this.afterHand();
    const pending = event.by === this.player && this.unanswered.get(event.id);
    if (!pending) return;
    this.unanswered.delete(event.id);
    const isRefused = event.type === "refused";
    if (pending.scheduled !== undefined) this.seat.answered(pending.scheduled, isRefused);
    else if (isRefused) this.waiting?.reject(new Error(`Refused: ${JSON.stringify(event)}`));
  }

  // Off the schedule, so it is not counted as a move.
  afterHand() {
    this.send({ type: "ready" });
  }
};
