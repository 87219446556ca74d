// What the page may use anywhere although Safari 15.0 lacks it, in whole or in part, and why.
// To allow one use alone, put a comment on the line above it: `compat FEATURE: reason`.

/** @type {Record<string, string>} */
export const ALLOWED = {
  "api.Navigator.clipboard": "Behind a feature test.",
  "api.Navigator.share": "Behind a feature test.",
  "api.Navigator.vibrate": "Behind a feature test.",
  "api.Navigator.wakeLock": "Behind a feature test. Without it, the screen may dim.",
  "api.WakeLock": "Reached only through navigator.wakeLock.",
  "api.WakeLockSentinel": "Reached only through navigator.wakeLock.",
  "css.at-rules.media.forced-colors": "Safari has no such mode, so the query is rightly false.",
  "css.properties.accent-color": "Without it, controls keep the system's colour.",
  "css.properties.contain": "A hint, for speed.",
  "css.properties.cursor": "A touch screen has no cursor.",
  "css.properties.forced-color-adjust": "Safari has no such mode to adjust.",
  "css.properties.outline": "It works, but keeps square corners around a rounded box.",
  "css.properties.overscroll-behavior": "Without it, a scroll carries on into the page behind.",
  "css.properties.scroll-padding": "Without it, a scroll stops closer to the edge.",
  "css.selectors.focus-visible": "The rule is dropped, and the browser's own focus ring stays.",
};
