// What this player has chosen on this device. Each change is a `settings` event on the window.

const STORED = "nertz.settings";

export const DEFAULT_KEYS = {
  pile: "a",
  "work:0": "s",
  "work:1": "d",
  "work:2": "f",
  "work:3": "g",
  "work:4": "h",
  "work:5": "j",
  waste: "k",
  stock: " ",
  call: "n",
  stuck: "x",
  pause: "p",
  mute: "m",
  read: "r",
};

const DEFAULTS = {
  theme: "auto",
  deck: "auto",
  oneTap: true,
  sound: true,
  hints: false,
  reaches: true,
  large: false,
  fourColour: false,
  leftHanded: false,
  calm: false,
  /** @type {Record<string, string>} */
  keys: DEFAULT_KEYS,
  /** @type {Record<string, string>} Chosen keys that Shift or another layout renames, by `code`. */
  signs: {},
  letterKeys: true,
  preset: "night-one",
  /** The ladder's bot to play against, or "" for that of the player's level. */
  rung: "",
};

export const settings = {
  ...overlaid(DEFAULTS, stored()),
  keys: overlaid(DEFAULTS.keys, stored()?.keys),
};

/** @param {Partial<typeof settings>} changes */
export function choose(changes) {
  Object.assign(settings, changes);
  try {
    localStorage.setItem(STORED, JSON.stringify({ ...stored(), ...changes }));
  } catch {
    // Storage is forbidden or full, so the choice lasts as long as the page.
  }
  dispatchEvent(new CustomEvent("settings", { detail: settings }));
}

/** How to draw the table. Motion is reduced by the setting `calm`, or by the device's own. */
export const appearance = () => ({
  isLarge: settings.large,
  reducesMotion: document.documentElement.classList.contains("reduced-motion"),
});

function stored() {
  try {
    return JSON.parse(localStorage.getItem(STORED) ?? "null");
  } catch {
    return null;
  }
}

/**
 * The defaults, with each saved value that is of the right type.
 * @template {object} T @param {T} defaults @param {Record<string, unknown> | null} saved @returns {T}
 */
function overlaid(defaults, saved) {
  const kept = Object.entries(defaults).filter(
    ([key, value]) => typeof saved?.[key] === typeof value,
  );
  return { ...defaults, ...Object.fromEntries(kept.map(([key]) => [key, saved?.[key]])) };
}
