// Browsers allow sound, and Safari a wake lock, only in answer to a tap or a key.

/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener */
export function onGesture(listener) {
  listeners.push(listener);
}

for (const gesture of ["pointerup", "click", "keydown"]) {
  addEventListener(gesture, () => {
    for (const listener of listeners) listener();
  });
}
