// The HTTP routes that the pages use. The cookie says who is asking.

import { words } from "../words.js";

/** @typedef {{player: string, name: string}} Me */

/** Its message is for the player. */
export class ApiError extends Error {}

/** @param {string} method @param {string} route @param {object} body */
async function call(method, route, body) {
  const request = { method, headers: { "Content-Type": "application/json" } };
  let response;
  let answer;
  try {
    response = await fetch(route, { ...request, body: JSON.stringify(body) });
    answer = await response.json();
  } catch {
    throw new ApiError(words.unreachable);
  }
  if (!response.ok) throw new ApiError(answer.message);
  return answer;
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
