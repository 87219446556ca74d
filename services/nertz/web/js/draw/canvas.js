// A canvas that lies over the table, for its cards and reaches. A frame that changes only this
// needs no style, layout or paint of the page, which take a slow phone longer than a frame lasts.
// Only what has changed is painted again.

import { forgetBitmaps } from "./bitmaps.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Box On the screen, in CSS pixels. */
/** @typedef {Box & {opacity?: number, glow?: number}} Pose */

/**
 * @typedef {object} Motion
 * @property {number} lengthMs
 * @property {(share: number, rest: Pose) => Pose} poseAt The share runs from 0 to 1.
 * @property {() => void} [onEnd] Also called if the motion is cut short.
 * @property {number} [startMs]
 */

/**
 * @typedef {object} Sprite
 * @property {Pose} rest Where it is when it has no motion.
 * @property {number} depth The higher lies on top.
 * @property {number} margin How far it paints outside its box, at its size of rest.
 * @property {(context: CanvasRenderingContext2D, pose: Pose) => void} paint The origin is its corner.
 * @property {Motion} [motion]
 * @property {Pose} [shown] As it was last painted.
 * @property {Area} [area] The pixels that it last covered.
 */

/** @typedef {{left: number, top: number, right: number, bottom: number}} Area In the canvas's pixels. */

/** A motion's first frame is already this far on, since one at its start would show no change. */
const FRAME_MS = 16;

export class Canvas {
  element = document.createElement("canvas");
  context = /** @type {CanvasRenderingContext2D} */ (this.element.getContext("2d"));
  /** @type {Set<Sprite>} */
  sprites = new Set();
  /** @type {Set<Sprite>} Those that the next painting must move or repaint. */
  changed = new Set();
  /** @type {Set<Sprite>} */
  moving = new Set();
  /** @type {Area[]} */
  damage = [];
  corner = { x: 0, y: 0 };
  scale = 1;
  frame = 0;

  /**
   * @param {HTMLElement} parent @param {string} className
   * @param {() => void} askForFrame That frame must call `paint`.
   */
  constructor(parent, className, askForFrame = () => this.paintInNextFrame()) {
    this.askForFrame = askForFrame;
    this.element.className = className;
    this.element.setAttribute("aria-hidden", "true");
    parent.append(this.element);
    // A phone can take a canvas's pixels away while its tab is hidden.
    const repaint = () => {
      forgetBitmaps();
      for (const sprite of this.sprites) this.put(sprite);
      askForFrame();
    };
    this.element.addEventListener("contextrestored", repaint);
    document.addEventListener("visibilitychange", repaint);
  }

  /** Empties the canvas, and fits its pixels to its size on the screen. */
  reset() {
    const { x, y, width, height } = this.element.getBoundingClientRect();
    this.corner = { x, y };
    this.scale = devicePixelRatio;
    this.element.width = Math.round(width * this.scale);
    this.element.height = Math.round(height * this.scale);
    for (const sprites of [this.sprites, this.changed, this.moving]) sprites.clear();
    this.damage = [];
    forgetBitmaps();
  }

  /** Adds a sprite, or notes that it has changed. @param {Sprite} sprite */
  put(sprite) {
    this.sprites.add(sprite);
    this.changed.add(sprite);
  }

  /** @param {Sprite} sprite */
  remove(sprite) {
    this.stop(sprite);
    for (const sprites of [this.sprites, this.changed, this.moving]) sprites.delete(sprite);
    if (sprite.area) addArea(this.damage, sprite.area);
    sprite.shown = sprite.area = undefined;
  }

  /** @param {Sprite} sprite @param {Motion} motion */
  move(sprite, motion) {
    this.stop(sprite);
    sprite.motion = motion;
    this.moving.add(sprite);
    this.put(sprite);
  }

  /** @param {Sprite} sprite */
  stop(sprite) {
    const { motion } = sprite;
    sprite.motion = undefined;
    if (this.moving.delete(sprite)) this.changed.add(sprite);
    motion?.onEnd?.();
  }

  /** Paints what has changed, and asks for another frame while anything moves. */
  paint() {
    const now = Number(document.timeline.currentTime);
    for (const sprite of this.moving) {
      const { startMs = now, lengthMs = 0 } = sprite.motion ?? {};
      if (now >= startMs + lengthMs) this.stop(sprite);
      else this.changed.add(sprite);
    }
    for (const sprite of this.changed) this.pose(sprite, now);
    this.changed.clear();
    for (const area of this.damage.splice(0)) this.paintArea(area);
    if (this.moving.size) this.askForFrame();
  }

  paintInNextFrame() {
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => this.paint());
  }

  /** @param {Sprite} sprite @param {number} now */
  pose(sprite, now) {
    const { motion, rest, margin } = sprite;
    const { corner, scale } = this;
    if (motion) motion.startMs ??= now - FRAME_MS;
    const pose = motion?.poseAt((now - (motion.startMs ?? now)) / motion.lengthMs, rest) ?? rest;
    if (sprite.area) addArea(this.damage, sprite.area);
    // On whole pixels, a bitmap is copied and not blurred.
    const left = Math.round((pose.x - corner.x) * scale);
    const top = Math.round((pose.y - corner.y) * scale);
    const spare = Math.ceil(margin * scale * Math.max(1, pose.height / rest.height));
    sprite.shown = pose;
    sprite.area = {
      left: left - spare,
      top: top - spare,
      right: left + Math.ceil(pose.width * scale) + spare,
      bottom: top + Math.ceil(pose.height * scale) + spare,
    };
    addArea(this.damage, sprite.area);
  }

  /** @param {Area} damaged */
  paintArea(damaged) {
    const { context, corner, scale } = this;
    const { left, top, right, bottom } = damaged;
    const sprites = [...this.sprites].filter(({ area }) => area && overlap(area, damaged));
    context.save();
    context.beginPath();
    context.rect(left, top, right - left, bottom - top);
    context.clip();
    context.clearRect(left, top, right - left, bottom - top);
    for (const sprite of sprites.sort((a, b) => a.depth - b.depth)) {
      const { shown = sprite.rest } = sprite;
      const [x, y] = [(shown.x - corner.x) * scale, (shown.y - corner.y) * scale];
      context.save();
      context.setTransform(scale, 0, 0, scale, Math.round(x), Math.round(y));
      sprite.paint(context, shown);
      context.restore();
    }
    context.restore();
  }
}

/** @param {Area} a @param {Area} b */
const overlap = (a, b) =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** Joins an area to one that it overlaps, or else adds it. @param {Area[]} areas @param {Area} area */
function addArea(areas, area) {
  const other = areas.find((one) => overlap(one, area));
  if (!other) {
    areas.push({ ...area });
    return;
  }
  other.left = Math.min(other.left, area.left);
  other.top = Math.min(other.top, area.top);
  other.right = Math.max(other.right, area.right);
  other.bottom = Math.max(other.bottom, area.bottom);
}
