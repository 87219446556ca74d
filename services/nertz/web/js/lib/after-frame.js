// For work that must not delay the frame that shows a card, such as sound and speech.

/** @type {(() => void)[]} */
const waiting = [];

function runWaiting() {
  for (const work of waiting.splice(0)) work();
}

/** @param {() => void} work */
export function afterFrame(work) {
  waiting.push(work);
  // A hidden page has no frames.
  if (document.hidden) runWaiting();
  else if (waiting.length === 1) requestAnimationFrame(() => setTimeout(runWaiting));
}
