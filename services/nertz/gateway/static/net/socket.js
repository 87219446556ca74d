// Keeps the state in step with the table: says hello, resends, and reconnects when it goes quiet.

/** @import { Ending, State } from "../game/state.js" */
/** @import { Frame, Intent, StampedEvent } from "../game/types.js" */
import { fold } from "../game/fold.js";

const PATIENCE_MS = 5000;
const PING_MS = 2000;
const FIRST_RETRY_MS = 200;
const RETRY_MS_MAX = 3000;

/** @type {Record<number, Ending>} */
const ENDINGS = { 4401: "bad_token", 4404: "no_table", 4409: "replaced", 4410: "table_closed" };

export class TableSocket {
  /** @type {WebSocket | null} */
  socket = null;
  // Not crypto.randomUUID, which plain HTTP on a home network does not offer.
  client = crypto.getRandomValues(new Uint32Array(2)).join("-");
  /** @type {string | undefined} */
  cursor;
  seq = 0;
  lastId = 0;
  /** @type {{seq: number, last_id: number} | null} Held until this socket has caught up. */
  welcome = null;
  /** @type {number | null} When the hello or ping that has had no answer was sent. */
  askedAt = null;
  retryMs = FIRST_RETRY_MS;
  retryTimer = 0;

  /**
   * @param {string} table
   * @param {State} state
   * @param {(event: StampedEvent) => void} onEvent
   * @param {(refusal: {code: string, message: string}) => void} onTurnedAway
   */
  constructor(table, state, onEvent, onTurnedAway) {
    this.url = `${location.origin.replace("http", "ws")}/ws/tables/${table}`;
    this.state = state;
    this.onEvent = onEvent;
    this.onTurnedAway = onTurnedAway;
    setInterval(() => this.check(), PING_MS);
    addEventListener("online", () => this.check());
    document.addEventListener("visibilitychange", () => this.check());
  }

  /** Opens a new socket, as whoever the cookie now names. */
  connect() {
    this.hangUp();
    const socket = new WebSocket(this.url);
    const hello = { type: "hello", cursor: this.cursor, client: this.client };
    socket.onopen = () => socket.send(JSON.stringify(hello));
    socket.onmessage = ({ data }) => this.take(JSON.parse(data));
    socket.onclose = ({ code }) => this.lose(ENDINGS[code]);
    this.socket = socket;
    this.askedAt = performance.now();
  }

  /** @param {Intent} intent */
  send(intent) {
    this.state.inFlight.push({ intent });
    this.flush();
    this.state.changed();
  }

  hangUp() {
    clearTimeout(this.retryTimer);
    if (this.socket) {
      Object.assign(this.socket, { onopen: null, onmessage: null, onclose: null }).close();
    }
    this.socket = this.welcome = null;
    for (const pending of this.state.inFlight) delete pending.sentAt;
    if (this.state.connection === "live") this.state.connection = "reconnecting";
  }

  /** @param {Ending} [ending] */
  lose(ending) {
    this.hangUp();
    this.state.ending = ending ?? null;
    if (!ending) {
      this.retryTimer = setTimeout(() => this.connect(), this.retryMs * (0.5 + Math.random() / 2));
      this.retryMs = Math.min(2 * this.retryMs, RETRY_MS_MAX);
    }
    this.state.changed();
  }

  /** Silence alone proves nothing, since a hidden tab's timers sleep. An unanswered frame does. */
  check() {
    if (!this.socket) return;
    const now = performance.now();
    const waits = [this.askedAt, this.state.inFlight[0]?.sentAt];
    if (waits.some((since) => now - (since ?? now) > PATIENCE_MS)) {
      this.lose();
    } else if (this.state.connection === "live" && this.askedAt === null) {
      this.askedAt = now;
      this.socket.send(JSON.stringify({ type: "ping" }));
    }
  }

  flush() {
    if (this.state.connection !== "live") return;
    for (const pending of this.state.inFlight.filter(({ sentAt }) => sentAt === undefined)) {
      pending.id ??= ++this.lastId;
      pending.sentAt = performance.now();
      this.socket?.send(JSON.stringify({ ...pending.intent, id: pending.id }));
    }
  }

  /** @param {Frame} frame */
  take(frame) {
    const { state } = this;
    switch (frame.type) {
      case "welcome":
        this.welcome = frame;
        state.player = frame.player;
        this.lastId = Math.max(this.lastId, frame.last_id);
        break;
      case "view":
        Object.assign(this, { seq: frame.seq, cursor: frame.cursor });
        state.confirmed = frame.view;
        break;
      case "events":
        this.cursor = frame.cursor;
        for (const event of frame.events) this.takeEvent(event);
        break;
      case "pong": {
        const halfTripMs = (performance.now() - (this.askedAt ?? performance.now())) / 2;
        state.clockOffsetMs = frame.now_ms + halfTripMs - Date.now();
        this.askedAt = null;
        break;
      }
      case "error":
        state.inFlight = state.inFlight.filter(({ id }) => id === undefined || id !== frame.id);
        this.onTurnedAway(frame);
        break;
    }
    if (this.welcome && state.confirmed && this.seq === this.welcome.seq) {
      this.goLive(this.welcome.last_id);
    }
    state.changed();
  }

  /** @param {StampedEvent} event */
  takeEvent(event) {
    if (this.state.confirmed) fold(this.state.confirmed, event);
    this.seq = event.seq;
    if (event.id && event.by === this.state.player) this.forgetUpTo(event.id);
    this.onEvent(event);
  }

  /** @param {number} lastId */
  goLive(lastId) {
    Object.assign(this, { welcome: null, askedAt: null, retryMs: FIRST_RETRY_MS });
    this.state.connection = "live";
    this.forgetUpTo(lastId);
    this.flush();
    this.check();
  }

  /** @param {number} judgedId */
  forgetUpTo(judgedId) {
    this.lastId = Math.max(this.lastId, judgedId);
    this.state.inFlight = this.state.inFlight.filter(({ id }) => id === undefined || id > judgedId);
  }
}
