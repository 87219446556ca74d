// The cards' drawings, as SVG paths. Ranks are strokes and not text, so that they are the same on every
// device. A red suit's pip is hollow, so that red can be told from black with no colour at all. Among
// number cards, the red suits are dark with a moon and the black suits light with a sun, and each has
// a sign: a tulip, waves, a fir or a bell. A seat's deck has a colour, an emblem and a tiled back.

// biome-ignore format: the gateway reads this as JSON, for templates/deck.css.jinja.
export const DRAWINGS = {
  "ranks": {
    "A": "M0 30 11 0l11 30M4 21h14",
    "2": "M1 8C2-2 21-3 21 9c0 8-16 13-20 21h21",
    "3": "M1 0h19L9 12c16-2 17 18 1 18-4 0-8-1-10-4",
    "4": "M16 30V0L0 21h23",
    "5": "M20 0H4L2 13c8-5 20-2 20 7 0 12-17 13-21 6",
    "6": "M17 0C7 1 1 9 1 20a10 10 0 0 0 20 0 10 10 0 0 0-20 0",
    "7": "M0 0h22L8 30",
    "8": "M11 0a8 6.7 0 0 0 0 13.4A8 6.7 0 0 0 11 0m0 13.4A10 8.3 0 0 0 11 30a10 8.3 0 0 0 0-16.6",
    "9": "M5 30c10-1 16-9 16-20a10 10 0 0 0-20 0 10 10 0 0 0 20 0",
    "T": "M-2 4l5-4v30M23 0c-12 0-12 30 0 30S35 0 23 0",
    "J": "M8 0h11v20C19 33 1 33 1 22",
    "Q": "M12 0C-4 0-4 30 12 30S28 0 12 0m2 21 11 11",
    "K": "M1 0v30M20 0 2 17m7-5 13 18"
  },
  "one": "M4 6l9-6v30",
  "suits": {
    "C": "M50 1a22 22 0 0 1 0 44 22 22 0 0 1 0-44M23 38a22 22 0 0 1 0 44 22 22 0 0 1 0-44M77 38a22 22 0 0 1 0 44 22 22 0 0 1 0-44M38 40h24q-7 12 2 6v28L54 64q0 24 13 33H33q13-9 13-33L36 74V46q9 6 2-6z",
    "D": "M50 0Q68 28 92 50 68 72 50 100 32 72 8 50 32 28 50 0z",
    "H": "M50 96C36 76 3 58 3 31 3 15 14 6 27 6c11 0 19 7 23 17C54 13 62 6 73 6c13 0 24 9 24 25 0 27-33 45-47 65z",
    "S": "M50 1C63 22 94 36 94 59c0 13-9 21-21 21-8 0-14-4-18-9 1 11 5 19 12 26H33c7-7 11-15 12-26-4 5-10 9-18 9C15 80 6 72 6 59 6 36 37 22 50 1z"
  },
  "hollows": {
    "D": "M50 33 36 50l14 17 14-17z",
    "H": "M50 64c4-6 15-11 15-20 0-9-13-10-15-2-2-8-15-7-15 2 0 9 11 14 15 20z"
  },
  "crown": "M24 118q-4 0-5-4L10 60q0-5 4-2l17 12 16-20q3-3 6 0l16 20 17-12q4-3 4 2l-9 54q-1 4-5 4z",
  "figures": {
    "moon": "M56 2A48 48 0 1 0 97 66 39 39 0 0 1 56 2z",
    "sun": "M50 0l10 19h-20zM50 100l10-19h-20zM0 50l19 10v-20zM100 50l-19 10v-20zM15 15l20 6-14 14zM85 15l-20 6 14 14zM15 85l20-6-14-14zM85 85l-20-6 14-14zM50 25a25 25 0 1 0 .1 0z"
  },
  "numbers": {
    "H": {
      "paper": "#cf1b2b",
      "ink": "#fff",
      "darkPaper": "#a80f1e",
      "figure": "moon",
      "sign": "M14 8 36 26 50 2 64 26 86 8V40Q86 70 55 73V98H45V73Q14 70 14 40z"
    },
    "D": {
      "paper": "#1546bd",
      "ink": "#fff",
      "darkPaper": "#1239a0",
      "figure": "moon",
      "sign": "M2 22Q26-4 50 22T98 22V42Q74 68 50 42T2 42zM2 62Q26 36 50 62T98 62V82Q74 108 50 82T2 82z"
    },
    "C": {
      "paper": "#4fcf8f",
      "ink": "#17161d",
      "darkPaper": "#14663c",
      "figure": "sun",
      "sign": "M50 0 78 42H64L92 82H58V100H42V82H8L36 42H22z"
    },
    "S": {
      "paper": "#ffdd3c",
      "ink": "#17161d",
      "darkPaper": "#756000",
      "figure": "sun",
      "sign": "M50 4C18 4 28 56 6 72V80H94V72C72 56 82 4 50 4zM37 86H63A13 13 0 0 1 37 86z"
    }
  },
  "seats": [
    {
      "colour": "#f59a48",
      "emblem": "M0-8A8 8 0 0 0 0 8 8 8 0 0 0 0-8m0 4a4 4 0 0 1 0 8 4 4 0 0 1 0-8",
      "tile": "M0 0h2l10 10v2h-2L0 2zM10 0h2v2zM0 10l2 2H0z",
      "tileInk": "#fff7"
    },
    {
      "colour": "#5cb0f7",
      "emblem": "M0-8 8 6H-8z",
      "tile": "M3 1a2 2 0 1 0 .1 0zM9 7a2 2 0 1 0 .1 0z",
      "tileInk": "#fffb"
    },
    {
      "colour": "#f58cc0",
      "emblem": "M-6-6H6V6H-6z",
      "tile": "M0 0h6v12h6V6H0z",
      "tileInk": "#fff7"
    },
    {
      "colour": "#9ccb3b",
      "emblem": "M0-9l2.5 5.8 6.2.5L4 1.5l1.4 6.1L0 4.3l-5.4 3.3L-4 1.5l-4.7-4.2 6.2-.5z",
      "tile": "M6 0l4 11H2z",
      "tileInk": "#fff9"
    },
    {
      "colour": "#b39af7",
      "emblem": "M-2.5-8h5v5.5H8v5H2.5V8h-5V2.5H-8v-5h5.5z",
      "tile": "M0 0h12v2.5H0zM0 6h12v2.5H0z",
      "tileInk": "#fff8"
    },
    {
      "colour": "#ebc52d",
      "emblem": "M-9 4A9 9 0 0 1 9 4z",
      "tile": "M0 0h1l11 11v1h-1L0 1zM12 0v1L1 12H0v-1L11 0z",
      "tileInk": "#6b4a0055"
    },
    {
      "colour": "#3ccfc2",
      "emblem": "M3-9-6 2h5l-2 7L6-2H1z",
      "tile": "M6 1a5 5 0 1 0 .1 0zM6 3a3 3 0 1 1-.1 0z",
      "tileInk": "#fff8"
    },
    {
      "colour": "#f2766f",
      "emblem": "M-7-7H7L1.5 0 7 7H-7l5.5-7z",
      "tile": "M6 6V0h6zh6v6zv6H0zH0V0z",
      "tileInk": "#fff7"
    },
    {
      "colour": "#c3c8d0",
      "emblem": "M-8-7H8v5H-8zM-8 2H8v5H-8z",
      "tile": "M0 0h2.5v12H0zM6 0h2.5v12H6z",
      "tileInk": "#0003"
    },
    {
      "colour": "#b5865a",
      "emblem": "M-8-7 0 0l8-7v7L0 8-8 0z",
      "tile": "M0 0h12v2H2v10H0z",
      "tileInk": "#fff8"
    },
    {
      "colour": "#38a862",
      "emblem": "M0-9a3.7 3.7 0 1 0 .1 0M-5 0a3.7 3.7 0 1 0 .1 0M5 0a3.7 3.7 0 1 0 .1 0",
      "tile": "M0 2a6 6 0 0 0 12 0v3a6 6 0 0 1-12 0z",
      "tileInk": "#fff9"
    },
    {
      "colour": "#d863e6",
      "emblem": "M-7-7H0V7h7V0H-7z",
      "tile": "M12 0v3l-9 9H0V9l9-9zM0 0h3L0 3zM12 12H9l3-3z",
      "tileInk": "#fff7"
    }
  ]
};
