// The page's words. They stand in words.json, and the server puts a copy in each page.

/** @type {typeof import("./words.json")} */
export const words = JSON.parse(document.getElementById("words")?.textContent ?? "");

/** Fills in a sentence's {blanks}. @param {string} text @param {Record<string, unknown>} values */
export const fill = (text, values) => text.replace(/{(\w+)}/g, (_, name) => String(values[name]));
