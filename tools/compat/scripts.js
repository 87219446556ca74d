// The features that scripts use.

/** @import { CallExpression, NewExpression, Node } from "typescript/ast" */
/** @import { Use } from "./safari.js" */
import * as ts from "typescript/ast";
import { API, ModuleKind, ModuleResolutionKind } from "typescript/sync";
import { Members } from "./members.js";
import { isKnown, partsOf } from "./safari.js";
import { featuresOfSelector } from "./styles.js";
import { featuresOfSyntax, fixedText } from "./syntax.js";

const TAKES_A_SELECTOR = ["querySelector", "querySelectorAll", "closest", "matches"];
const OPTIONS = {
  allowJs: true,
  checkJs: true,
  strict: true,
  module: ModuleKind.ESNext,
  moduleResolution: ModuleResolutionKind.Bundler,
  // The newest, since a member that has no declaration cannot be recognised.
  lib: ["esnext", "dom"],
  types: [],
};

/** @param {string[]} files @returns {Use[]} */
export function usesInScripts(files) {
  const api = new API();
  try {
    const program = api.createProgram(files, OPTIONS);
    const members = new Members(program.getProject());
    return files.flatMap((file) => {
      const source = program.getSourceFile(file);
      if (!source) throw new Error(`${file} cannot be read.`);
      return nodesOf(source).flatMap((node) =>
        [...featuresOfSyntax(node), ...featuresOf(node, members)].map((feature) => {
          const named = ts.isPropertyAccessExpression(node) ? node.name : node;
          const { line } = source.getLineAndCharacterOfPosition(named.getStart());
          return { feature, file, line: line + 1 };
        }),
      );
    });
  } finally {
    api.close();
  }
}

/** @param {Node} root */
function nodesOf(root) {
  const nodes = [root];
  for (const node of nodes) node.forEachChild((child) => void nodes.push(child));
  return nodes;
}

/** @param {Node} node @param {Members} members @returns {string[]} */
function featuresOf(node, members) {
  if (ts.isIdentifier(node)) {
    const isMember = ts.isPropertyAccessExpression(node.parent) && node.parent.name === node;
    return isMember ? [] : members.global(node, node.text);
  }
  if (ts.isPropertyAccessExpression(node)) return members.member(node.expression, node.name.text);
  if (ts.isElementAccessExpression(node)) {
    const name = fixedText(node.argumentExpression);
    return name ? members.member(node.expression, name) : [];
  }
  if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent)) {
    return members.member(node.parent, (node.propertyName ?? node.name)?.getText() ?? "");
  }
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) {
    return [...featuresOfOptions(node, members), ...featuresOfArguments(node, members)];
  }
  return [];
}

/** As in `focus({ preventScroll })`. @param {CallExpression | NewExpression} call @param {Members} members */
function featuresOfOptions(call, members) {
  const options = (call.arguments ?? []).flatMap(keysOf);
  if (!options.length) return [];
  const isOption = new RegExp(`[._](${options.join("|")})_(parameter|option)$`);
  return featuresOf(call.expression, members)
    .flatMap((callee) => (ts.isNewExpression(call) ? constructorOf(callee) : callee))
    .flatMap(partsOf)
    .filter((part) => isOption.test(part));
}

/** Events, selectors and members that are named in an argument. @param {CallExpression | NewExpression} call @param {Members} members */
function featuresOfArguments({ expression: callee, arguments: given }, members) {
  if (!ts.isPropertyAccessExpression(callee) || !given?.length) return [];
  const [first, ...rest] = given;
  if (callee.name.text === "addEventListener") {
    return members.event(callee.expression, fixedText(first));
  }
  if (TAKES_A_SELECTOR.includes(callee.name.text)) {
    return featuresOfSelector(fixedText(first)).filter(isKnown);
  }
  if (callee.getText() === "Object.assign") {
    return rest.flatMap(keysOf).flatMap((key) => members.member(first, key));
  }
  return [];
}

/** MDN lists it as "api.Request.Request". @param {string} feature */
function constructorOf(feature) {
  return `${feature}.${feature.split(".").at(-1)}`;
}

/** @param {Node} node */
function keysOf(node) {
  if (!ts.isObjectLiteralExpression(node)) return [];
  return node.properties.flatMap((each) =>
    !ts.isSpreadAssignment(each) && ts.isIdentifier(each.name) ? [each.name.text] : [],
  );
}
