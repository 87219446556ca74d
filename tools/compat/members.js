// MDN's names for the browser's globals and for the members of its objects. They are found by
// type, so that `cards.at(-1)` is the array's method and `press.at` is nobody's business.

/** @import { Node } from "typescript/ast" */
/** @import { Project, Symbol as TypeSymbol, Type } from "typescript/sync" */
import { isClassOrInterfaceType, isTypeReference, isUnionType } from "typescript/sync";
import { isKnown } from "./safari.js";

export class Members {
  /** @param {Project} project */
  constructor(project) {
    this.checker = project.checker;
  }

  /** @param {Node} identifier @param {string} name */
  global(identifier, name) {
    const features = globalsNamed(name);
    if (!features.length) return [];
    return isBuiltIn(this.checker.getSymbolAtLocation(identifier)) ? features : [];
  }

  /** @param {Node} owner @param {string} name */
  member(owner, name) {
    return this.#typesOf(owner).flatMap((type) => {
      const symbol = this.checker.getPropertyOfType(type, name);
      if (!symbol || !isBuiltIn(symbol)) return [];
      // The declaring interface may be a mixin, which MDN lists under those that include it.
      const owners = [symbol.getParent()?.name ?? "", ...this.#lineage(type)];
      if (owners.some((each) => each === "Window" || each === "globalThis")) {
        const features = globalsNamed(name);
        if (features.length) return features;
      }
      // A class of the DOM's has a type with no name, so the class's own name is used.
      const asStatic = `api.${owner.getText().split(".").at(-1)}.${name}_static`;
      return firstKnown([...owners.flatMap((each) => spellings(each, name)), asStatic]);
    });
  }

  /** @param {Node} target @param {string} name */
  event(target, name) {
    return this.#typesOf(target).flatMap((type) =>
      firstKnown(this.#lineage(type).map((owner) => `api.${owner}.${name}_event`)),
    );
  }

  /** @param {Node} node */
  #typesOf(node) {
    const type = this.checker.getNonNullableType(this.checker.getTypeAtLocation(node));
    const types = isUnionType(type) ? type.getTypes() : [type];
    return types.map((each) => this.checker.getApparentType(each));
  }

  /** The names of a type and of all that it extends. @param {Type} type @returns {string[]} */
  #lineage(type) {
    if (type.isIntersectionType()) return type.getTypes().flatMap((part) => this.#lineage(part));
    const declared = isTypeReference(type) ? type.getTarget() : type;
    const bases = isClassOrInterfaceType(declared) ? this.checker.getBaseTypes(declared) : [];
    return [declared.getSymbol()?.name ?? "", ...bases.flatMap((base) => this.#lineage(base))];
  }
}

/** @param {TypeSymbol} [symbol] */
function isBuiltIn(symbol) {
  return symbol?.declarations.some(({ path }) => /\/lib\.[\w.]+\.d\.ts$/.test(path)) ?? false;
}

/** @param {string} name */
function globalsNamed(name) {
  return firstKnown([`javascript.builtins.${name}`, `api.${name}`, `api.Window.${name}`]);
}

/** Where MDN may list this member of one of TypeScript's interfaces. @param {string} owner @param {string} name */
function spellings(owner, name) {
  const builtIn = owner
    .replace(/^Readonly|Constructor$/g, "")
    .replace(/^IteratorObject$/, "Iterator");
  const dashed = name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  return [
    `api.${owner}.${name}`,
    `api.${owner}.${name.replace(/^on/, "")}_event`,
    `javascript.builtins.${builtIn}.${name}`,
    `javascript.builtins.Intl.${builtIn}.${name}`,
    ...(/\d.*Array$/.test(builtIn) ? [`javascript.builtins.TypedArray.${name}`] : []),
    ...(/^CSSStyle(Declaration|Properties)$/.test(owner) ? [`css.properties.${dashed}`] : []),
  ];
}

/** @param {string[]} features */
function firstKnown(features) {
  return features.filter(isKnown).slice(0, 1);
}
