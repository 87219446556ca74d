// The ways in which a sprite comes to its rest.

/** @import { Box, Motion, Pose } from "./canvas.js" */

const SLIDE_MS_MAX = 240;
const SHAKES = [0, -0.09, 0.08, -0.06, 0.04, 0];
const GLOWS = 3;

/** @param {number} from @param {number} to @param {number} share */
const between = (from, to, share) => from + (to - from) * share;

/** Sets off fast, and slows down. @param {Pose} start @param {number} lengthMs @returns {Motion} */
export const slide = (start, lengthMs) => ({
  lengthMs,
  poseAt(share, rest) {
    const eased = 1 - (1 - share) ** 3;
    return {
      x: between(start.x, rest.x, eased),
      y: between(start.y, rest.y, eased),
      width: between(start.width, rest.width, eased),
      height: between(start.height, rest.height, eased),
      opacity: start.opacity,
    };
  },
});

/** How long a card takes to slide. @param {Box} start @param {Box} end */
export const slideMs = (start, end) =>
  Math.min(SLIDE_MS_MAX, 85 + Math.hypot(start.x - end.x, start.y - end.y) / 3);

/** Turns face up. @returns {Motion} */
export const turn = () => ({
  lengthMs: 110,
  poseAt: (share, rest) => ({
    ...rest,
    x: rest.x + (rest.width * (1 - share)) / 2,
    width: rest.width * share,
  }),
});

/** @returns {Motion} */
export const shake = () => ({
  lengthMs: 300,
  poseAt(share, rest) {
    const step = share * (SHAKES.length - 1);
    const [from = 0, to = 0] = SHAKES.slice(Math.floor(step));
    return { ...rest, x: rest.x + rest.width * between(from, to, step % 1) };
  },
});

/** @returns {Motion} */
export const fade = () => ({
  lengthMs: 500,
  poseAt: (share, rest) => ({ ...rest, opacity: between(1, rest.opacity ?? 1, share ** 2) }),
});

/** Widens and narrows a hint's outline. @returns {Motion} */
export const glow = () => ({
  lengthMs: GLOWS * 1400,
  poseAt: (share, rest) => ({ ...rest, glow: Math.sin(share * GLOWS * Math.PI) ** 2 }),
});
