// node delay.js: notes each [method, trip] in the JSON list on stdin, and prints the figure that
// shows after each. test_delay_figure.py has the cases.

import { json } from "node:stream/consumers";
import { Delay } from "../../../services/nertz/web/js/game/delay.js";

const delay = new Delay();
const shown = (await json(process.stdin)).map(([method, tripMs]) => {
  delay[method](tripMs);
  return delay.shownMs;
});
console.log(JSON.stringify(shown));
