// Keeping the screen awake, and still, during play.

import { onGesture } from "./gestures.js";

let isWanted = false;
/** @type {Promise<WakeLockSentinel | null> | null} Null while none is held or asked for. */
let lock = null;

/** Holds or releases a wake lock. Browsers offer one only over HTTPS, and Safari from 16.4.
 * @param {boolean} wanted
 */
export function keepAwake(wanted) {
  if (wanted === isWanted) return;
  isWanted = wanted;
  renew();
}

async function renew() {
  lock?.then((held) => held?.release());
  const canAsk = isWanted && !document.hidden && "wakeLock" in navigator;
  // eslint-disable-next-line compat/compat -- Tested for above. Without it, the screen may dim.
  const asked = canAsk ? navigator.wakeLock.request("screen").catch(() => null) : null;
  lock = asked;
  const forget = () => {
    if (lock === asked) lock = null;
  };
  const held = await asked;
  if (held) held.addEventListener("release", forget);
  else forget();
}

// A hidden page loses its lock.
document.addEventListener("visibilitychange", renew);
onGesture(() => lock || renew());

/** Blocks what `touch-action: none` leaves: Safari's pinch and bounce, and menus.
 * @param {Element} table
 */
export function blockGestures(table) {
  for (const gesture of ["touchmove", "gesturestart", "contextmenu", "dragstart", "selectstart"]) {
    table.addEventListener(gesture, (event) => event.preventDefault(), { passive: false });
  }
}
