// The buttons that send an intent, or change a setting.

/** @import { State } from "../game/state.js" */
/** @import { Intent } from "../game/types.js" */
/** @import { TableSocket } from "../net/socket.js" */
import { choose, settings } from "../device/settings.js";
import { explainDelay } from "../draw/connection.js";
import { guardBriefly } from "../draw/tap-guard.js";
import { hasOnlyBots } from "../game/view.js";
import { byId, closest, field } from "../lib/dom.js";
import { fill, nameOf, words } from "../lib/words.js";

/** @param {State} state @param {TableSocket} socket */
export function listenToButtons(state, socket) {
  /** @param {Intent} intent */
  const send = (intent) => socket.send({ intent });

  document.addEventListener("click", (click) => {
    const button = closest(click, "button");
    const type = button?.dataset.intent;
    if (!button || !type) return;
    // The sheet is about to change, and another button may move under the finger.
    if (button.closest("#sheet") && type !== "react") guardBriefly(byId("sheet"));
    const value = button.getAttribute("value") ?? "";
    const question = questionBefore(type, state, Number(value));
    if (question && !confirm(question)) return;

    const intent = /** @type {Intent} */ ({ type, ...fieldsOf(type, value) });
    if (intent.type === "react" && state.seat === null)
      socket.sendExtra({ ...intent, type: "cheer" });
    else send(intent);
  });
  byId("reload").addEventListener("click", () => location.reload());
  // Opening the settings pauses a game against bots.
  byId("open-settings").addEventListener("click", () => {
    const { confirmed, seat } = state;
    if (confirmed && hasOnlyBots(confirmed, seat) && !byId("pause").hidden) send({ type: "pause" });
  });
  byId("explain-delay").addEventListener("click", () => explainDelay(state));
  byId("mute").addEventListener("click", () => choose({ sound: !settings.sound }));
  byId("hints").addEventListener("click", () => choose({ hints: !settings.hints }));
}

/** The fields of a button's intent, besides its type. @param {string} type @param {string} value */
function fieldsOf(type, value) {
  if (type === "pass_host") return { seat: Number(field("next-host").value) };
  if (type === "react") return { reaction: value };
  return ["free", "remove", "allow", "decline"].includes(type) ? { seat: Number(value) } : {};
}

/** @param {string} type @param {State} state @param {number} seat */
function questionBefore(type, { confirmed }, seat) {
  if (type === "remove")
    return fill(words.remove_for_good, { name: nameOf(confirmed?.seats[seat]) });
  if (type === "leave" && confirmed?.trial) return words.trial[confirmed.trial.kind].leave;
  const people = confirmed?.seats.filter((one) => one?.player && !one.leaving);
  const endsMatch = type === "leave" && confirmed?.phase !== "waiting" && people?.length === 1;
  return endsMatch ? words.leave_for_good : null;
}
