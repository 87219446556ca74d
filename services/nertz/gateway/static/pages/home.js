// The home page: a name, a game and some bots make a table.

/** @import { Me } from "../net/api.js" */
import { face } from "../draw/card.js";
import { byId, field, make } from "../draw/dom.js";
import { ApiError, goBy, openTable } from "../net/api.js";
import { words } from "../words.js";

/** @type {{me: Me | null, players: Record<string, [number, number]>}} */
const facts = JSON.parse(byId("facts").textContent ?? "");
const form = /** @type {HTMLFormElement} */ (byId("new-table"));

const preset = () => String(new FormData(form).get("preset"));

/** Offers as many bots as leave a seat for the player. */
function offerBots() {
  const most = (facts.players[preset()]?.[1] ?? 1) - 1;
  const bots = field("bots");
  const chosen = Math.min(Number(bots.value), most);
  const counts = Array.from({ length: most + 1 }, (_, count) => count);
  bots.replaceChildren(...counts.map((n) => make("option", { value: n }, `${n || words.no_bots}`)));
  bots.value = String(chosen);
}

/** @param {SubmitEvent} event */
async function open(event) {
  event.preventDefault();
  field("open").disabled = true;
  try {
    facts.me = await goBy(facts.me, field("name").value);
    const bots = Array(Number(field("bots").value)).fill(field("level").value);
    location.assign(`/t/${(await openTable(preset(), bots)).table}#sit`);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    byId("problem").textContent = error.message;
  } finally {
    field("open").disabled = false;
  }
}

byId("fan").append(...["AS", "2S", "3S", "AH"].map(face));
for (const game of form.querySelectorAll("[name=preset]")) {
  game.addEventListener("change", offerBots);
}
form.addEventListener("submit", open);
offerBots();
