// Playing by keys: one for each place, and one for each button.

/** @import { Plays } from "./plays.js" */
import { settings } from "../device/settings.js";
import { byId } from "../draw/dom.js";

/**
 * The key's own letter or digit; or, in another alphabet or under Shift, the one in its position.
 * @param {KeyboardEvent} event
 */
export function keyOf({ key, code }) {
  const position = /^(?:Key|Digit)(.)$/.exec(code)?.[1];
  return (/^[a-z0-9]$/i.test(key) ? key : (position ?? key)).toLowerCase();
}

/** @param {Plays} plays @param {() => void} readOut */
export function listenToKeys(plays, readOut) {
  /** @param {KeyboardEvent} event */
  function actionOf(event) {
    const target = event.target instanceof Element ? event.target : null;
    const isElsewhere = target?.closest("input, select, [role=dialog]");
    if (isElsewhere || event.ctrlKey || event.metaKey || event.altKey || !event.key) return null;
    const action = Object.keys(settings.keys).find((one) => settings.keys[one] === keyOf(event));
    // On the sheet, the space bar is for its buttons.
    const isOnSheet = !byId("sheet").hidden && !["mute", "pause", "read"].includes(action ?? "");
    return isOnSheet ? null : action;
  }

  addEventListener("keydown", (event) => {
    if (event.key === "Escape") plays.select(null);
    if (event.key === "Enter" && !event.repeat && event.target === byId("title")) {
      ["start", "ready", "resume", "reload"].forEach(press);
    }
    const action = actionOf(event);
    if (!action) return;
    event.preventDefault();
    document.documentElement.classList.add("has-keys");
    if (event.repeat) return;
    if (action === "stock") plays.flip();
    else if (action === "read") readOut();
    else if (action === "pause") press(byId("sheet").hidden ? "pause" : "resume");
    else if (["call", "stuck", "mute"].includes(action)) press(action);
    else if (event.shiftKey) plays.pickUp(action);
    else plays.tap(action, plays.state.selected?.card, true);
  });
  // Firefox presses the focused button as the space bar comes up.
  addEventListener("keyup", (event) => actionOf(event) && event.preventDefault());
}

/** @param {string} id */
function press(id) {
  if (!byId(id).hidden) byId(id).click();
}
