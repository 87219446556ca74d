// The features that a style sheet uses.

/** @import { CssNode, Declaration, FunctionNode, WalkContext } from "css-tree" */
/** @import { Use } from "./safari.js" */
import { readFileSync } from "node:fs";
import { find, parse, walk } from "css-tree";
import { isKnown, lack } from "./safari.js";

const NESTING = "css.selectors.nesting";
const FUNCTION_FAMILIES = [
  "css.types",
  "css.types.color",
  "css.types.gradient",
  "css.types.image",
  "css.types.basic-shape",
  "css.types.filter-function",
  "css.types.transform-function",
];
/** The units that MDN lists as a group. */
const UNIT_GROUPS = {
  dv: "viewport_percentage_units_dynamic",
  lv: "viewport_percentage_units_large",
  sv: "viewport_percentage_units_small",
  cq: "container_query_length_units",
};

/** @param {string} file @returns {Use[]} */
export function usesInStyles(file) {
  /** @type {Use[]} */
  const uses = [];
  const sheet = parse(readFileSync(file, "utf8"), {
    positions: true,
    parseCustomProperty: true,
    onParseError(error, skipped) {
      // With nothing skipped, the parser has only tried one reading of a condition before another.
      if (!skipped) return;
      const line = skipped.loc?.start.line ?? 1;
      // The parser takes a nested rule that does not start with "&" for a broken declaration.
      if (skipped.type === "Raw" && skipped.value.includes("{")) {
        uses.push({ feature: NESTING, file, line });
      } else {
        throw new Error(`${file}:${line} cannot be read: ${error.message}`);
      }
    },
  });
  walk(sheet, function (node) {
    // What @supports asks about is not thereby used.
    if (node.type === "AtrulePrelude" && this.atrule?.name === "supports") return walk.skip;
    for (const feature of featuresOf(node, this).filter(isKnown)) {
      uses.push({ feature, file, line: node.loc?.start.line ?? 1 });
    }
  });
  return uses;
}

/** @param {string} selector As given to `querySelector`. */
export function featuresOfSelector(selector) {
  return [...selector.matchAll(/:([a-z][a-z-]*)/g)].map(([, name]) => `css.selectors.${name}`);
}

/** Names that MDN may have for this node. @param {CssNode} node @param {WalkContext} within */
function featuresOf(node, within) {
  switch (node.type) {
    case "Atrule":
      return within.rule ? [NESTING] : [`css.at-rules.${node.name}`];
    case "Rule":
      return within.rule ? [NESTING] : [];
    case "NestingSelector":
      return [NESTING];
    case "Layer":
      return ["css.at-rules.layer"];
    case "Feature":
      return [`css.at-rules.media.${node.name.replace(/^(min|max)-/, "")}`];
    case "FeatureRange":
      return ["css.at-rules.media.range_syntax"];
    case "PseudoClassSelector":
    case "PseudoElementSelector":
      return isPrefixed(node.name) ? [] : [`css.selectors.${node.name}`];
    case "Declaration":
      return featuresOfDeclaration(node, within);
    case "Function":
      // The old `clip: rect()` only shares its name with the new shape.
      return within.declaration?.property === "clip" ? [] : featuresOfFunction(node);
    case "Dimension":
      return featuresOfUnit(node.unit.toLowerCase());
    case "Identifier":
      return featuresOfKeyword(node.name.toLowerCase(), within);
    default:
      return [];
  }
}

/** @param {Declaration} declaration @param {WalkContext} within */
function featuresOfDeclaration({ property, value }, within) {
  if (!within.rule) return [`css.at-rules.${within.atrule?.name}.${property}`];
  if (isPrefixed(property) || hasPrefixedTwin(property, within)) return [];
  const feature = `css.properties.${property}`;
  const terms = value.type === "Value" ? value.children.toArray() : [];
  if (property === "text-decoration" && terms.length > 1) {
    return [`${feature}.includes_color-and-style`];
  }
  if (property === "content" && terms.some((term) => term.type === "Operator")) {
    return [`${feature}.alt_text`];
  }
  return [feature];
}

/** @param {FunctionNode} call */
function featuresOfFunction(call) {
  const name = call.name.toLowerCase();
  if (name === "linear") return ["css.types.easing-function.linear-function"];
  const feature = FUNCTION_FAMILIES.map((family) => `${family}.${name}`).find(isKnown);
  if (!feature) return [];
  const words = call.children.toArray().map((term) => term.type === "Identifier" && term.name);
  return [
    feature,
    ...(words.includes("from") ? [`${feature}.relative_syntax`] : []),
    ...(words.includes("in") ? [`${feature}.interpolation_color_space`] : []),
  ];
}

/** @param {string} unit */
function featuresOfUnit(unit) {
  const group = Object.entries(UNIT_GROUPS).find(([start]) => unit.startsWith(start));
  return [`css.types.length.${group?.[1] ?? unit}`];
}

/** @param {string} word @param {WalkContext} within */
function featuresOfKeyword(word, within) {
  const property = within.declaration?.property;
  if (!property) return word === "or" ? ["css.at-rules.media.or_syntax"] : [];
  const features = [`css.types.global_keywords.${word}`, `css.types.color.system-color.${word}`];
  const feature = `css.properties.${property}`;
  // A missing property is reported once, and allowed once, whatever its value.
  return isKnown(feature) && !lack(feature) ? [...features, `${feature}.${word}`] : features;
}

/** Whether the rule also has a `-webkit-` spelling that works. @param {string} property @param {WalkContext} within */
function hasPrefixedTwin(property, { block }) {
  const feature = `css.properties.${property}`;
  if (!block || !isKnown(feature) || lack(feature, "-webkit-")) return false;
  const twin = `-webkit-${property}`;
  return find(block, (node) => node.type === "Declaration" && node.property === twin) !== null;
}

/** Such a name is meant for some browsers only. @param {string} name */
function isPrefixed(name) {
  return name.startsWith("-");
}
