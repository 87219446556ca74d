// Going to a table, as a player.

import { all } from "../draw/dom.js";
import { facts } from "../facts.js";
import { call, goBy, recallPlayer } from "../net/api.js";
import { words } from "../words.js";
import { errand, leaveFor } from "./errand.js";
import { madeUpName } from "./words.js";

/** @param {string} problemId @param {() => Promise<string>} find What follows `/t/`. */
export const goToTable = (problemId, find) =>
  errand(problemId, async () => {
    await recallPlayer();
    await leaveFor(`/t/${await find()}`);
  });

/** Among strangers, nobody is just "Guest". @param {string} [typed] */
export async function takePublicName(typed = "") {
  const name = typed.trim() || (facts.me?.name ?? words.guest);
  facts.me = await goBy(facts.me, name === words.guest ? madeUpName() : name);
}

/** @param {() => string} [typedName] */
export function listenToQuickPlay(typedName) {
  for (const button of all(document, "[data-quick]")) {
    button.addEventListener("click", () =>
      goToTable("quick-problem", async () => {
        await takePublicName(typedName?.());
        const { table } = await call("POST", "/api/quick-play", { preset: button.dataset.quick });
        return `${table}#quick`;
      }),
    );
  }
}
