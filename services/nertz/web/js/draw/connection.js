// What the page says of its connection: the bars, the delay, and what being cut off means for the player.

/** @import { State } from "../game/state.js" */
import { inHand } from "../game/view.js";
import { byId, isNew, set, show } from "../lib/dom.js";
import { fill, words } from "../lib/words.js";
import { showAlert } from "./notices.js";

const FAIR_MS = 150;
const POOR_MS = 400;

/** @param {State} state */
export function drawConnection(state) {
  const { connection, ending } = state;
  const delayMs = state.delay.shownMs;
  const isDown = connection !== "live";
  if (!isNew(byId("signal"), `${connection} ${delayMs}`) && !isDown) return;

  const grade = (delayMs ?? 0) < FAIR_MS ? "good" : (delayMs ?? 0) < POOR_MS ? "fair" : "poor";
  set(byId("signal"), "data-grade", isDown ? "down" : grade);
  show("connection", true, isDown && !ending ? words.connection[connection] : "");
  const delay = delayMs === null ? "" : fill(words.delay, { delay: delayMs });
  show("delay", !isDown, delay);

  const isOffline = !ending && isDown && (connection === "reconnecting" || state.isUpgradeRefused);
  show("offline", isOffline, isOffline ? meaningOfOffline(state) : "");
  byId("table").classList.toggle("offline", isOffline);
}

/** @param {State} state */
export function explainDelay({ connection, delay: { shownMs } }) {
  const isKnown = connection === "live" && shownMs !== null;
  showAlert(fill(words.delay_explained[isKnown ? "known" : "unknown"], { delay: shownMs }));
}

/** What being offline means for the player. A bot only "may" step in: the site may be down too.
 * @param {State} state
 */
function meaningOfOffline(state) {
  const { confirmed: view, seat, graceMs, isUpgradeRefused } = state;
  const { offline } = words;
  if (isUpgradeRefused) return offline.no_upgrade;
  if (!view || seat === null || !inHand(view) || view.phase === "paused") return offline.idle;
  if (graceMs === null) return offline.alone;
  if (graceMs <= 0) return offline.late;
  state.changeIn(graceMs % 1000 || 1000);
  return fill(offline.early, { seconds: Math.ceil(graceMs / 1000) });
}
