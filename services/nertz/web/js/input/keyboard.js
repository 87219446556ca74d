// Playing by keys: one for each place, and one for each button. A place's key calls `Plays.tap`.

/** @import { Plays } from "./plays.js" */
import { settings } from "../device/settings.js";
import { showProblem } from "../draw/notices.js";
import { unguard } from "../draw/tap-guard.js";
import { byId, closest } from "../lib/dom.js";
import { words } from "../lib/words.js";
import { namesOf } from "./keys.js";

/** @param {string} key */
const actionFor = (key) => Object.keys(settings.keys).find((one) => settings.keys[one] === key);

/** @param {Plays} plays @param {() => void} readOut @param {() => void} [drawNow] */
export function listenToKeys(plays, readOut, drawNow) {
  /** @param {KeyboardEvent} event */
  function actionOf(event) {
    const isElsewhere = closest(event, "input, select, [role=dialog], #chat");
    if (isElsewhere || event.ctrlKey || event.metaKey || event.altKey) return null;
    const action = namesOf(event).map(actionFor).find(Boolean);
    // On the sheet, the space bar is for its buttons.
    const isOnSheet = !byId("sheet").hidden && !["mute", "pause", "read"].includes(action ?? "");
    return isOnSheet ? null : action;
  }

  addEventListener("keydown", (event) => {
    if (event.key === "Escape") plays.select(null);
    if (event.key === "Enter" && !event.repeat && event.target === byId("title")) {
      ["start", "start-try", "ready", "resume", "reload"].forEach(press);
    }
    const action = actionOf(event);
    if (!action) return;
    event.preventDefault();
    document.documentElement.classList.add("has-keys");
    if (event.repeat) return;
    if (action === "stock") plays.flip();
    else if (action === "read") readOut();
    else if (action === "pause") pauseOrResume(plays);
    else if (["call", "stuck", "mute"].includes(action)) press(action);
    else if (event.shiftKey) plays.pickUp(action);
    else plays.tap(action, plays.state.selected?.card, true);
    drawNow?.();
  });
  // Firefox presses the focused button as the space bar comes up.
  addEventListener("keyup", (event) => actionOf(event) && event.preventDefault());
}

/** @param {Plays} plays */
function pauseOrResume(plays) {
  const { confirmed: view, seat, inFlight } = plays.state;
  const isPausing = inFlight.some(({ intent }) => intent.type === "pause");
  if (!view || seat === null) return;
  if (view.public) showProblem(words.no_pause);
  else if (view.phase !== "paused" && !isPausing) press("pause");
  // The key was meant to pause, but someone else was quicker.
  else if (unguard(byId("sheet")) && view.paused_by !== seat) showProblem(words.just_paused);
  else plays.send({ intent: { type: "resume" } });
}

/** Presses a button, if this page has it and shows it. @param {string} id */
function press(id) {
  const button = document.getElementById(id);
  if (button && !button.hidden) button.click();
}
