// The table's page. This is where state, socket, drawing and input are wired together.

/** @import { Intent } from "../game/types.js" */
/** @import { Me } from "../net/api.js" */
import { drawBoard } from "../draw/board.js";
import { fitCentre } from "../draw/centre.js";
import { byId, field } from "../draw/dom.js";
import { announce, notify } from "../draw/notices.js";
import { drawSheet } from "../draw/sheet.js";
import { State } from "../game/state.js";
import { listenToButtons } from "../input/buttons.js";
import { Plays } from "../input/plays.js";
import { listenToPointers } from "../input/pointer.js";
import { ApiError, goBy } from "../net/api.js";
import { TableSocket } from "../net/socket.js";
import { words } from "../words.js";

/**
 * @type {{table: string, me: Me | null,
 *   players: Record<string, [number, number]>}}
 */
const facts = JSON.parse(byId("facts").textContent ?? "");

let isJoining = false;
let isDrawDue = false;
const state = new State(() => {
  if (!isDrawDue) requestAnimationFrame(draw);
  isDrawDue = true;
});
const socket = new TableSocket(
  facts.table,
  state,
  (event) => announce(state, event),
  ({ message }) => notify(message),
);

/** @param {Intent} intent */
const send = (intent) => socket.send(intent);

function draw() {
  isDrawDue = false;
  state.checkSelection();
  const { view } = state;
  if (view) drawBoard(state, view);
  drawSheet(state, view, (view && facts.players[view.rules.preset]?.[0]) ?? 0);
}

/** @param {SubmitEvent} event */
async function sit(event) {
  event.preventDefault();
  const named = event.submitter?.getAttribute("value");
  const seat = named ? Number(named) : undefined;
  const holder = seat === undefined ? null : state.confirmed?.seats[seat];
  if (isJoining) return;
  isJoining = true;
  try {
    const me = await goBy(facts.me, field("name").value || (holder?.name ?? ""));
    // A socket keeps the player and the name that it said hello with.
    if (me !== facts.me) socket.connect();
    facts.me = me;
    send(seat === undefined ? { type: "sit" } : { type: "sit", seat });
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    notify(error.message);
  } finally {
    isJoining = false;
  }
}

listenToPointers(byId("table"), new Plays(state, send, () => notify(words.does_not_fit)));
listenToButtons(state, send);
byId("join").addEventListener("submit", sit);
new ResizeObserver(() => fitCentre(byId("centre"))).observe(byId("centre"));
socket.connect();

// The home page sends a table's creator here with this mark. It must not end up in a shared link.
if (location.hash === "#sit") {
  history.replaceState(null, "", location.pathname);
  if (facts.me) send({ type: "sit" });
}
