// The crowds are bench/scale's drivers. Each reads lines of [order, details], and answers in JSON.
const readline = require("node:readline");
const { report } = require("../load.js");

exports.obey = async (orders) => {
  for await (const line of readline.createInterface(process.stdin)) {
    const [order, details] = JSON.parse(line);
    report((await orders[order](details)) ?? null);
  }
};
