// Players who sit down and do nothing more.
const { newGuests, newTable } = require("../clients/nertz-api.js");
const { Player } = require("../clients/nertz-player.js");
const { SEATS, openMany } = require("../load.js");
const { obey } = require("./orders.js");

let staying = [];

async function seatGuests(address, count) {
  const guests = await newGuests(address, count);
  const table = await newTable(address, guests[0], { seats: SEATS });
  const players = guests.map((guest) => new Player(address, table, guest));
  await Promise.all(players.map((player) => player.sit()));
  return players;
}

obey({
  async stay({ address, tables }) {
    staying = (await openMany(tables, () => seatGuests(address, SEATS))).flat();
  },

  // As the page does, though `ws` answers the server's own pings either way.
  ping({ every_ms }) {
    for (const { socket } of staying) {
      const ping = () => socket.send(JSON.stringify({ type: "ping" }));
      setTimeout(() => setInterval(ping, every_ms), Math.random() * every_ms);
    }
  },

  connected: () => staying.filter(({ socket }) => socket.readyState === socket.OPEN).length,

  // Answers with the tables, each of which has one seat taken and no socket.
  go: ({ address, tables }) =>
    openMany(tables, async () => {
      const [player] = await seatGuests(address, 1);
      player.hangUp();
      return player.table;
    }),
});
