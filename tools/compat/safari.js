// What Safari 15.0 has, on macOS and on iOS, according to MDN's data.
// A feature is named by its path in that data: "api.Navigator.wakeLock".

/** @import { Identifier, SimpleSupportStatement } from "@mdn/browser-compat-data/types" */
import { createRequire } from "node:module";

/** @typedef {{ feature: string, file: string, line: number }} Use */

const VERSION = 15;
const BROWSERS = /** @type {const} */ ({ safari: "Safari", safari_ios: "iOS" });

/** @type {Identifier} */
const DATA = createRequire(import.meta.url)("@mdn/browser-compat-data");

/** @param {string} feature */
export function isKnown(feature) {
  return entry(feature)?.__compat !== undefined;
}

/** Every feature below this one, at any depth. @param {string} feature @returns {string[]} */
export function partsOf(feature) {
  return Object.keys(entry(feature) ?? {})
    .filter((name) => name !== "__compat")
    .flatMap((name) => [`${feature}.${name}`, ...partsOf(`${feature}.${name}`)]);
}

/**
 * Why a feature cannot be relied on, or nothing if it can.
 * @param {string} feature
 * @param {string} [prefix] A vendor's prefix, to ask about that spelling.
 */
export function lack(feature, prefix) {
  const support = entry(feature)?.__compat?.support;
  if (!support) throw new Error(`MDN's data has no ${feature}.`);
  for (const browser of /** @type {(keyof typeof BROWSERS)[]} */ (Object.keys(BROWSERS))) {
    const spans = [support[browser] ?? []]
      .flat()
      .filter((span) => span.prefix === prefix && !span.alternative_name && !span.flags);
    const then = spans.filter(coversVersion);
    if (then.some((span) => !span.partial_implementation)) continue;
    const name = BROWSERS[browser];
    const notes = then.flatMap((span) => span.notes ?? []).join(" ");
    if (then.length) return `is partial in ${name} ${VERSION}.0: ${plain(notes)}`;
    const added = spans.at(-1)?.version_added;
    return release(added) > VERSION && release(added) < Infinity
      ? `needs ${name} ${added}`
      : `is not in ${name} ${VERSION}.0`;
  }
}

/** @param {string} feature @returns {Identifier | undefined} */
function entry(feature) {
  return feature.split(".").reduce((parent, name) => parent?.[name], DATA);
}

/** @param {SimpleSupportStatement} span */
function coversVersion(span) {
  return release(span.version_added) <= VERSION && VERSION < release(span.version_removed);
}

/** "Never" and "preview" come after every release. @param {string | false} [version] */
function release(version) {
  return Number.parseFloat(String(version).replace("≤", "")) || Infinity;
}

/** @param {string} html */
function plain(html) {
  return html.replace(/<.*?>/g, "").replaceAll("&lt;", "<").replaceAll("&gt;", ">");
}
