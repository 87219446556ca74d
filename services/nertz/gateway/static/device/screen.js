// Keeping the screen awake, and still, during play.

let isWanted = false;
/** @type {Promise<WakeLockSentinel | null> | null} */
let lock = null;

/** Browsers offer this over HTTPS only, and Safari from 16.4. @param {boolean} wanted */
export function keepAwake(wanted) {
  if (wanted === isWanted) return;
  isWanted = wanted;
  renew();
}

function renew() {
  lock?.then((held) => held?.release());
  const canAsk = isWanted && !document.hidden && "wakeLock" in navigator;
  lock = canAsk ? navigator.wakeLock.request("screen").catch(() => null) : null;
}

// A hidden page loses its lock.
document.addEventListener("visibilitychange", renew);

/** What `touch-action: none` leaves: Safari's pinch and bounce, and menus. @param {Element} table */
export function holdStill(table) {
  for (const gesture of ["touchmove", "gesturestart", "contextmenu", "dragstart", "selectstart"]) {
    table.addEventListener(gesture, (event) => event.preventDefault(), { passive: false });
  }
}
