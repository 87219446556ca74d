// Making and finding elements. Text is only ever set as text.

const SVG = "http://www.w3.org/2000/svg";

/**
 * @param {string} tag Such as "span", or "span.tag.quiet" with classes.
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function make(tag, attributes = {}, ...children) {
  const [name = "div", ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) set(element, key, value);
  element.append(...children);
  return element;
}

/** @param {string} name */
export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  const use = svg.appendChild(document.createElementNS(SVG, "use"));
  use.setAttribute("href", `#icon-${name}`);
  use.setAttribute("class", "icon");
  return svg;
}

/**
 * Sets an attribute or a `--property`, unless it has that value: a write costs a new layout.
 * @param {HTMLElement} element @param {string} key @param {string | number | boolean} value
 */
export function set(element, key, value) {
  const text = String(value);
  if (key.startsWith("--")) {
    if (element.style.getPropertyValue(key) !== text) element.style.setProperty(key, text);
  } else if (element.getAttribute(key) !== text) {
    element.setAttribute(key, text);
  }
}

/** @param {Element | null} element @param {string} text */
export function write(element, text) {
  if (!element || element.textContent === text) return;
  // Changing a text is cheaper than replacing it.
  if (text && element.firstChild instanceof Text) element.firstChild.data = text;
  else element.textContent = text;
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}.`);
  return element;
}

/** @param {ParentNode} root @param {string} selector @returns {HTMLElement[]} */
export const all = (root, selector) =>
  /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);

/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {string} id @param {boolean} isShown @param {string} [text] */
export function show(id, isShown, text) {
  const element = byId(id);
  element.toggleAttribute("hidden", !isShown);
  if (text !== undefined) write(element, text);
  return element;
}

/** @type {WeakMap<object, string>} */
const drawnFrom = new WeakMap();

/** Whether a thing's facts differ from those at the last asking. @param {object} thing @param {string} facts */
export function isNew(thing, facts) {
  if (drawnFrom.get(thing) === facts) return false;
  drawnFrom.set(thing, facts);
  return true;
}

/**
 * Replaces an element's children, but only if what they are drawn from has changed. So a button in
 * mid-press is not swapped for its twin.
 * @param {Element} element @param {unknown} facts @param {() => (Node | string)[]} children
 */
export function redraw(element, facts, children) {
  if (isNew(element, JSON.stringify(facts))) element.replaceChildren(...children());
}
