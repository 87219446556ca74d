// Making and finding elements. Text is only ever set as text.

/**
 * @param {string} tag Such as "span", or "span.tag.quiet" with classes.
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function make(tag, attributes = {}, ...children) {
  const [name = "div", ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("--")) element.style.setProperty(key, String(value));
    else element.setAttribute(key, String(value));
  }
  element.append(...children);
  return element;
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}.`);
  return element;
}

/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {string} id @param {boolean} isShown @param {string} [text] */
export function show(id, isShown, text) {
  const element = byId(id);
  element.hidden = !isShown;
  if (text !== undefined && element.textContent !== text) element.textContent = text;
  return element;
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Replaces an element's children, but only if what they are drawn from has changed. So a card
 * under a finger, or a button in mid-press, is not swapped for its twin.
 * @param {Element} element @param {unknown} facts @param {() => (Node | string)[]} children
 */
export function redraw(element, facts, children) {
  const key = JSON.stringify(facts);
  if (drawnFrom.get(element) === key) return;
  drawnFrom.set(element, key);
  element.replaceChildren(...children());
}
