// Speaks boardgame.io's socket messages directly: its own client would run the game again in the driver.
const { randomUUID } = require("node:crypto");
const { io } = require("socket.io-client");

async function join(address, match, playerID, seat) {
  const socket = io(`ws://${address}/table`, {
    transports: ["websocket"],
    forceNew: true,
    reconnection: false,
  });
  socket.on("disconnect", seat.dropped);
  socket.on("update", (_match, _state, log) => {
    const { payload } = log[0].action;
    if (payload.playerID === playerID) seat.answered(payload.args[0].id);
  });
  await new Promise((resolve, reject) => {
    socket.once("sync", resolve).once("connect_error", reject);
    socket.emit("sync", match, playerID, undefined, 4);
  });
  return (id) => {
    const payload = {
      type: "play",
      args: [{ id, card: "AC", from: "pile", to: "centre" }],
      playerID,
    };
    socket.emit("update", { type: "MAKE_MOVE", payload }, 0, match, playerID);
  };
}

exports.openTable = async (address, seats) => {
  const match = randomUUID().slice(0, 8);
  const senders = [];
  for (const [index, seat] of seats.entries())
    senders.push(await join(address, match, String(index), seat));
  return senders;
};
