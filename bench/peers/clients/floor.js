const { once } = require("node:events");
const net = require("node:net");
const readline = require("node:readline");

let tables = 0;

async function join(address, table, by, seat) {
  const [host, port] = address.split(":");
  const socket = net.connect({ host, port, noDelay: true }).on("close", seat.dropped);
  const lines = readline.createInterface(socket);
  socket.write(String(table));
  await once(lines, "line");
  lines.on("line", (line) => {
    const move = JSON.parse(line);
    if (move.by === by) seat.answered(move.id);
  });
  return (id) =>
    socket.write(`${JSON.stringify({ id, by, card: "AC", from: "pile", to: "centre" })}\n`);
}

exports.openTable = (address, seats) => {
  const table = tables++;
  return Promise.all(seats.map((seat, index) => join(address, table, index, seat)));
};
