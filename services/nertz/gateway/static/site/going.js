// Going to a table, as a player.

import { all } from "../draw/dom.js";
import { facts } from "../facts.js";
import { call, goBy } from "../net/api.js";
import { words } from "../words.js";
import { errand, leaveFor } from "./errand.js";
import { madeUpName } from "./words.js";

/** Another tab may have made this browser a player, whom a second one would replace for good. */
export async function recallPlayer() {
  if (facts.me) return;
  // Asked of the page, which sends only a player on: the interface would log an error for the rest.
  const answer = await fetch("/me", { redirect: "manual" }).catch(() => null);
  if (answer?.type === "opaqueredirect") facts.me = await call("GET", "/api/me");
}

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
