// The HTTP routes that the pages use. The cookie says who is asking.

import { facts } from "../facts.js";
import { fill, words } from "../words.js";

/** @typedef {{player: string, name: string}} Me */

const ANSWER_MS_MAX = 20_000;

/** Until then the page's player cannot have expired for want of use. */
const SURE_UNTIL_MS = Date.now() + 60 * 60_000;

/** Its message is for the player. */
export class ApiError extends Error {
  /** @param {string} message @param {string} [code] */
  constructor(message, code) {
    super(message);
    this.code = code;
  }
}

/** @param {string} method @param {string} route @param {object} [body] */
export async function call(method, route, body) {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), ANSWER_MS_MAX);
  const headers = { "Content-Type": "application/json" };
  let response;
  let answer;
  try {
    const { signal } = patience;
    response = await fetch(route, { method, headers, signal, body: JSON.stringify(body) });
    answer = response.status === 204 ? null : await response.json();
  } catch {
    throw new ApiError(words.unreachable);
  } finally {
    clearTimeout(timer);
  }
  if (!response.ok) throw new ApiError(answer.message, answer.code);
  return answer;
}

/**
 * Another tab may have made this browser a player, whom a second one would replace for good. And
 * the guest of a page that was left open may have expired, so that a new one is needed.
 */
export async function recallPlayer() {
  if (facts.me && Date.now() < SURE_UNTIL_MS) return;
  // Asked of the page, which sends only a player on: the interface would log an error for the rest.
  const answer = await fetch("/me", { redirect: "manual" }).catch(() => null);
  if (answer?.type === "opaqueredirect") facts.me ??= await call("GET", "/api/me");
  else if (answer?.ok) facts.me = null;
}

/**
 * Makes this browser a player with that name.
 * @param {Me | null} me @param {string} name @returns {Promise<Me>}
 */
export async function goBy(me, name) {
  if (!me) return call("POST", "/api/guests", { name });
  return me.name === name.trim() ? me : call("PATCH", "/api/me", { name });
}

/** @param {object} table As `POST /api/tables` takes it. @returns {Promise<{table: string}>} */
export const openTable = (table) => call("POST", "/api/tables", table);

/** False if, on being asked, the player thinks better of it. @param {string} player @param {string} name */
export async function reportName(player, name) {
  if (!confirm(fill(words.report.question, { name }))) return false;
  await call("POST", `/api/players/${player}/reports`);
  return true;
}
