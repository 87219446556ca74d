// The table's WebSocket, in both directions. It also reconnects, and resends what was unanswered.
// Out: `Plays.send` calls `send`, which adds the intent to `state.inFlight` and calls `sendUnsent`.
// In: each frame goes to `receiveFrame`, and each of its events on to `State.applyEvent`.
// Both end in `state.changed`, which is `scheduleDraw` in pages/table.js.

/** @import { Pending } from "../game/predict.js" */
/** @import { Ending, State } from "../game/state.js" */
/** @import { ClientExtra, Extra, Frame, GameEvent } from "../game/types.js" */
import { isPlay } from "../game/predict.js";
import { addressOf } from "./address.js";

const CHECK_MS = 250;
const FIRST_PINGS = 3;
const PING_MS = 1250;
/** While events arrive, the socket is known to be alive, and a ping only times the round trip. */
const BUSY_PING_MS = 5000;
/** With CHECK_MS and PING_MS, a socket that dies is given up within 5 s. */
const PONG_MS_MAX = 3000;
const OUTCOME_MS_MAX = 5000;
const FIRST_RETRY_MS = 200;
const RETRY_MS_MAX = 2000;
const PROBE_MS_MAX = 2500;
/** After this many sockets in a row fail while HTTP works, the player is told to suspect a proxy.
 */
const FAILED_OPENS_MAX = 3;

/** @type {Record<number, Ending>} */
const ENDINGS = { 4401: "bad_token", 4404: "no_table", 4409: "replaced", 4410: "table_closed" };

/**
 * @typedef {object} Listeners For sounds, notices and follow-ups. No card moves through these.
 * @property {(event: GameEvent) => void} onEvent Called after an event has been applied.
 * @property {(error: Frame & {type: "error"}) => void} onError The gateway has turned a frame away.
 * @property {(frame: Frame | Extra) => void} onFrame Called with every frame, before it is applied.
 * @property {() => void} onUpToDate Called after each frame, once the socket has caught up.
 */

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
  heardAt = 0;
  /** `heardAt` by `Date.now()`, since `performance.now()` stands still while a device sleeps. */
  heardDate = 0;
  pingedAt = 0;
  isPongDue = false;
  retryMs = FIRST_RETRY_MS;
  retryTimer = 0;
  /** Sockets since one was last live. */
  attempts = 0;
  /** @type {AbortController | null} */
  probe = null;
  /** Attempts since a socket last opened, or since the site last failed to answer HTTP. */
  failedOpens = 0;

  /** @param {string} table @param {State} state @param {Listeners} listeners */
  constructor(table, state, listeners) {
    this.url = location.origin.replace("http", "ws") + addressOf(`/ws/tables/${table}`);
    this.state = state;
    this.listeners = listeners;
    setInterval(() => this.checkLiveness(), CHECK_MS);
    // A socket seldom outlives a change of network, and takes long to say so.
    addEventListener("online", () => this.reconnectNow());
    addEventListener("offline", () => this.reconnectNow());
    addEventListener("pageshow", ({ persisted }) => persisted && this.reconnectNow());
    document.addEventListener("visibilitychange", () => document.hidden || this.reconnectIfStale());
  }

  /** Shows an intent at once, and sends it now or after a reconnect. @param {Pending} pending */
  send(pending) {
    this.state.inFlight.push(pending);
    this.sendUnsent();
    this.state.changed();
  }

  sendUnsent() {
    const { connection, confirmed, inFlight } = this.state;
    if (connection !== "live") return;
    for (const pending of inFlight.filter(({ sentAt }) => sentAt === undefined)) {
      // The countdown ends here by the clock. A play that arrived before `started` would fail.
      if (confirmed?.phase === "countdown" && isPlay(pending)) return;
      pending.id ??= ++this.lastId;
      pending.sentAt = performance.now();
      this.socket?.send(JSON.stringify({ ...pending.intent, id: pending.id }));
    }
  }

  /** Sends what is no intent, now or never. Returns whether it went. @param {ClientExtra} frame */
  sendExtra(frame) {
    const isLive = this.state.connection === "live";
    if (isLive) this.socket?.send(JSON.stringify(frame));
    return isLive;
  }

  /** @param {Frame | Extra} frame */
  receiveFrame(frame) {
    const { state } = this;
    this.noteTraffic();
    this.listeners.onFrame(frame);
    switch (frame.type) {
      // These come ten a second from each rival, and do not ask for the table to be drawn.
      case "reach":
        return;
      case "watchers":
        state.watching = frame;
        break;
      case "welcome":
        // The cookie has gone, as when the player is deleted in another tab.
        if (state.player && !frame.player) return this.handleLoss("bad_token");
        this.welcome = frame;
        state.player = frame.player;
        state.siteNotice = null;
        this.lastId = Math.max(this.lastId, frame.last_id);
        break;
      case "view":
        this.receiveView(frame);
        break;
      case "events":
        this.cursor = frame.cursor;
        for (const event of frame.events) this.receiveEvent(event);
        break;
      case "pong":
        state.clock.note(this.pingedAt, frame.now_ms, this.heardAt);
        state.delay.notePong(this.heardAt - this.pingedAt);
        this.isPongDue = false;
        // Any notice comes before the first pong. So if none has come, there is none.
        state.siteNotice ??= "";
        break;
      case "notice":
        state.siteNotice = frame.text ?? "";
        break;
      case "error":
        if (frame.code === "banned" || frame.code === "blocked") return this.handleLoss(frame.code);
        state.inFlight = state.inFlight.filter(({ id }) => id === undefined || id !== frame.id);
        this.listeners.onError(frame);
        break;
    }
    if (this.welcome && state.confirmed && this.seq === this.welcome.seq) {
      this.goLive(this.welcome.last_id);
    }
    if (state.connection === "live") this.listeners.onUpToDate();
    this.sendUnsent();
    state.changed();
  }

  /** @param {Frame & {type: "view"}} frame */
  receiveView({ view, seq, cursor }) {
    const hasSkippedEvents = this.welcome !== null || seq !== this.seq;
    Object.assign(this, { seq, cursor });
    this.state.replaceView(view, hasSkippedEvents);
    // The view may already hold some intents in flight, and only a new `welcome` says which.
    if (hasSkippedEvents && !this.welcome && this.state.inFlight.some(({ id }) => id))
      this.connect();
  }

  /** @param {GameEvent} event */
  receiveEvent(event) {
    this.state.applyEvent(event);
    this.seq = event.seq ?? 0;
    if (event.id && event.by === this.state.player) this.receiveAnswer(event.id);
    this.listeners.onEvent(event);
  }

  /** @param {number} judgedId */
  receiveAnswer(judgedId) {
    const sentAt = this.state.inFlight.find(({ id }) => id === judgedId)?.sentAt;
    if (sentAt !== undefined) this.state.delay.noteAnswer(this.heardAt - sentAt);
    this.dropJudged(judgedId);
  }

  /** @param {number} lastId */
  goLive(lastId) {
    Object.assign(this, { welcome: null, retryMs: FIRST_RETRY_MS, attempts: 0 });
    this.state.connection = "live";
    this.dropJudged(lastId);
    this.ping();
  }

  /** @param {number} judgedId */
  dropJudged(judgedId) {
    this.lastId = Math.max(this.lastId, judgedId);
    this.state.inFlight = this.state.inFlight.filter(({ id }) => id === undefined || id > judgedId);
  }

  /** Opens a new socket, as whoever the cookie now names. */
  connect() {
    this.closeSocket();
    this.attempts += 1;
    // A proxy picks the gateway by the URL, so a new one gets past a gateway that hangs.
    const socket = new WebSocket(this.url + (this.attempts > 1 ? `?attempt=${this.attempts}` : ""));
    const hello = { type: "hello", cursor: this.cursor, client: this.client, extras: true };
    socket.onopen = () => {
      this.noteFailedOpens(0);
      socket.send(JSON.stringify(hello));
    };
    socket.onmessage = ({ data }) => this.receiveFrame(JSON.parse(data));
    socket.onclose = ({ code }) => this.handleLoss(ENDINGS[code]);
    this.socket = socket;
    this.noteTraffic();
    this.state.changed();
  }

  /** Reconnects with no wait; but never after an ending, or two tabs would take turns at one seat.
   */
  reconnectNow() {
    this.retryMs = FIRST_RETRY_MS;
    if (!this.state.ending) this.connect();
  }

  noteTraffic() {
    this.heardAt = performance.now();
    this.heardDate = Date.now();
  }

  reconnectIfStale() {
    const isFresh = Date.now() - this.heardDate < PING_MS + 2 * CHECK_MS;
    if (this.state.connection !== "live" || !isFresh) this.reconnectNow();
  }

  closeSocket() {
    clearTimeout(this.retryTimer);
    this.probe = null;
    if (this.socket) {
      Object.assign(this.socket, { onopen: null, onmessage: null, onclose: null }).close();
    }
    this.socket = this.welcome = null;
    for (const pending of this.state.inFlight) delete pending.sentAt;
    if (this.state.connection !== "live") return;
    Object.assign(this.state, { connection: "reconnecting", lastHeardDate: this.heardDate });
  }

  /** @param {Ending} [ending] */
  handleLoss(ending) {
    this.closeSocket();
    this.state.ending = ending ?? null;
    if (ending) {
      this.state.inFlight = [];
    } else {
      const retry = () => (this.retryMs > 2 * FIRST_RETRY_MS ? this.connectIfUp() : this.connect());
      this.retryTimer = setTimeout(retry, this.retryMs * (0.5 + Math.random() / 2));
      this.retryMs = Math.min(2 * this.retryMs, RETRY_MS_MAX);
    }
    this.state.changed();
  }

  /** Connects once /healthz answers. After a failed socket, Firefox delays the next by up to 60 s.
   */
  async connectIfUp() {
    const probe = new AbortController();
    this.probe = probe;
    setTimeout(() => probe.abort(), PROBE_MS_MAX);
    const asking = fetch(addressOf("/healthz"), { cache: "no-store", signal: probe.signal });
    const isUp = await asking.then(({ ok }) => ok).catch(() => false);
    if (this.probe !== probe) return;
    this.noteFailedOpens(isUp ? this.failedOpens + 1 : 0);
    if (isUp) this.connect();
    else this.handleLoss();
  }

  /** @param {number} count */
  noteFailedOpens(count) {
    this.failedOpens = count;
    this.state.isUpgradeRefused = count > FAILED_OPENS_MAX;
  }

  /**
   * Pings, and gives the socket up if a ping or an intent goes unanswered. Silence alone proves
   * nothing, since a hidden tab's timers sleep.
   */
  checkLiveness() {
    if (!this.socket) return;
    const now = performance.now();
    const isLive = this.state.connection === "live";
    const waitingSince = isLive ? this.state.inFlight[0]?.sentAt : this.heardAt;
    const isPongLate = isLive && this.isPongDue && now - this.pingedAt > PONG_MS_MAX;
    // The first trips are timed while the page is busy loading, so more follow at once.
    const usualMs = now - this.heardAt < PING_MS ? BUSY_PING_MS : PING_MS;
    const pauseMs = this.state.clock.samples.length < FIRST_PINGS ? 0 : usualMs;
    if (isPongLate || now - (waitingSince ?? now) > OUTCOME_MS_MAX) this.handleLoss();
    else if (isLive && !this.isPongDue && now - this.pingedAt >= pauseMs) this.ping();
  }

  ping() {
    Object.assign(this, { pingedAt: performance.now(), isPongDue: true });
    this.socket?.send(JSON.stringify({ type: "ping" }));
  }
}
