// node tools/compat/check.js FOLDER: fails if a script or a style sheet there needs more than
// Safari 15.0 has.

/** @import { Use } from "./safari.js" */
import { readdirSync, readFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import { ALLOWED } from "./allowed.js";
import { lack } from "./safari.js";
import { usesInScripts } from "./scripts.js";
import { usesInStyles } from "./styles.js";

const ADVICE = `
Do without these. If one is behind a feature test or fails harmlessly, say so in a comment on the
line above it ("compat FEATURE: reason"), or for every use in tools/compat/allowed.js.`;

/** @param {Use} use */
function isAllowed({ feature, file, line }) {
  const above = readFileSync(file, "utf8").split("\n")[line - 2] ?? "";
  const here = above.match(/compat ([\w., -]+): *\w/)?.[1].split(/, */) ?? [];
  // A feature's parts and longhands go with it.
  return [...Object.keys(ALLOWED), ...here].some(
    (name) => feature === name || feature.startsWith(`${name}.`) || feature.startsWith(`${name}-`),
  );
}

const folder = process.argv[2];
const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) =>
  resolve(folder, name),
);
const scripts = files.filter((file) => file.endsWith(".js"));
const sheets = files.filter((file) => file.endsWith(".css"));

const faults = [...usesInScripts(scripts), ...sheets.flatMap(usesInStyles)]
  .filter((use) => lack(use.feature) && !isAllowed(use))
  .sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line)
  .map(({ feature, file, line }) => `${relative(".", file)}:${line} ${feature} ${lack(feature)}`);

if (faults.length) {
  console.log([...new Set(faults), ADVICE].join("\n"));
  process.exitCode = 1;
} else {
  console.log(`${scripts.length} scripts and ${sheets.length} style sheets suit Safari 15.0.`);
}
