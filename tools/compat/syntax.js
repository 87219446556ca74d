// The JavaScript syntax that MDN lists as newer than Safari 15.0, or as faulty in it.

/** @import { Node } from "typescript/ast" */
import * as ts from "typescript/ast";

/** @param {Node} node @returns {string[]} */
export function featuresOfSyntax(node) {
  if (ts.isClassStaticBlockDeclaration(node)) {
    return ["javascript.classes.static.initialization_blocks"];
  }
  if (ts.isImportAttributes(node)) return ["javascript.statements.import.import_attributes"];
  if (ts.isVariableDeclarationList(node) && node.flags & ts.NodeFlags.Using) {
    return ["javascript.statements.using"];
  }
  if (isTopLevelAwait(node)) return ["javascript.operators.await.top_level"];
  if (ts.isRegularExpressionLiteral(node)) {
    const end = node.text.lastIndexOf("/");
    return featuresOfPattern(node.text.slice(1, end), node.text.slice(end + 1));
  }
  if (ts.isNewExpression(node) || ts.isCallExpression(node)) {
    if (!ts.isIdentifier(node.expression) || node.expression.text !== "RegExp") return [];
    const [pattern = "", flags = ""] = (node.arguments ?? []).map(fixedText);
    return featuresOfPattern(pattern, flags);
  }
  return [];
}

/** A string's text, or a template's without what is put into it. @param {Node} [node] */
export function fixedText(node) {
  if (node && ts.isTemplateExpression(node)) {
    return [node.head, ...node.templateSpans.map((span) => span.literal)]
      .map((part) => part.text)
      .join(" ");
  }
  return node && ts.isStringLiteralLikeNode(node) ? node.text : "";
}

/** @param {Node} node */
function isTopLevelAwait(node) {
  if (!ts.isAwaitExpression(node) && node.kind !== ts.SyntaxKind.AwaitKeyword) return false;
  let scope = node.parent;
  while (!ts.isSourceFile(scope) && !ts.isFunctionLikeDeclaration(scope)) scope = scope.parent;
  return ts.isSourceFile(scope);
}

/** @param {string} pattern @param {string} flags */
function featuresOfPattern(pattern, flags) {
  const bare = pattern.replace(/\\./g, "_").replace(/\[.*?\]/g, "_");
  return [
    ...(/\(\?<[=!]/.test(bare) ? ["javascript.regular_expressions.lookbehind_assertion"] : []),
    ...(/\(\?[ims-]+:/.test(bare) ? ["javascript.regular_expressions.modifier"] : []),
    ...(flags.includes("v") ? ["javascript.builtins.RegExp.unicodeSets"] : []),
  ];
}
