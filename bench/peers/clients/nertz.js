// Real play over the JSON socket.
const { newGuests, newTable } = require("./nertz-api.js");
const { Player } = require("./nertz-player.js");

// All sit before any is ready, or the hand would be dealt to the first two.
async function startHand(players) {
  await Promise.all(players.map((player) => player.sit()));
  return Promise.all(players.map((player) => player.ready()));
}

async function openTable(address, seats) {
  const guests = await newGuests(address, seats.length);
  const table = await newTable(address, guests[0], { seats: seats.length });
  return startHand(seats.map((seat, index) => new Player(address, table, guests[index], seat)));
}

module.exports = { openTable, startHand };
