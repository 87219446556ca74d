// Real play over the JSON socket.
const WebSocket = require("ws");
const { View } = require("./nertz-view.js");

async function post(address, route, body, token) {
  const headers = {
    "Content-Type": "application/json",
    ...(token && { Authorization: `Bearer ${token}` }),
  };
  const request = { method: "POST", headers, body: JSON.stringify(body), redirect: "error" };
  const response = await fetch(`http://${address}${route}`, request);
  if (!response.ok) throw new Error(`POST ${route}: ${response.status} ${await response.text()}`);
  return response.json();
}

async function join(address, table, { player, token }, seat) {
  const socket = new WebSocket(`ws://${address}/ws/tables/${table}`);
  const view = new View(player);
  const unanswered = new Map();
  let lastId = 0;
  let waiting = null;

  function send(intent, { scheduled, places = [] } = {}) {
    unanswered.set(++lastId, { scheduled, places });
    socket.send(JSON.stringify({ id: lastId, ...intent }));
  }

  function hear(event) {
    view.fold(event);
    // Off the schedule, so it is not counted as a move.
    if (event.type === "hand_ended") send({ type: "ready" });
    const intent = event.by === player && unanswered.get(event.id);
    if (!intent) return;
    unanswered.delete(event.id);
    if (intent.scheduled !== undefined) seat.answered(intent.scheduled, event.type === "refused");
    else if (event.type === "refused")
      waiting?.reject(new Error(`Refused: ${JSON.stringify(event)}`));
  }

  socket.on("open", () => socket.send(JSON.stringify({ type: "hello", token })));
  socket.on("error", (error) => waiting?.reject(error));
  socket.on("close", (code) => {
    seat.dropped();
    waiting?.reject(new Error(`The socket closed with ${code}.`));
  });
  socket.on("message", (data) => {
    const frame = JSON.parse(data);
    if (frame.type === "events") frame.events.forEach(hear);
    else if (frame.type === "view") view.replace(frame.view);
    else if (frame.type === "error") {
      // Turned away, not judged: to the driver it stays unanswered.
      unanswered.delete(frame.id);
      waiting?.reject(new Error(`Turned away: ${data}`));
    }
    if (waiting?.test(frame)) waiting.resolve();
  });

  const until = (test) => new Promise((resolve, reject) => (waiting = { test, resolve, reject }));
  await until((frame) => frame.type === "view");
  send({ type: "sit" });
  await until(() => view.seat !== null);

  return async function ready() {
    send({ type: "ready" });
    await until(() => view.playing);
    waiting = null;
    return (scheduled) => {
      const move = view.greedyMove([...unanswered.values()].flatMap(({ places }) => places));
      if (move) send({ type: "move", ...move }, { scheduled, places: [move.from, move.to] });
      else send({ type: "flip" }, { scheduled, places: ["waste"] });
    };
  };
}

exports.openTable = async (address, seats) => {
  const guests = await Promise.all(
    seats.map((_, index) => post(address, "/api/guests", { name: `Seat ${index}` })),
  );
  const rules = { preset: "night-one", countdown_s: 0 };
  const { table } = await post(
    address,
    "/api/tables",
    { rules, seats: seats.length },
    guests[0].token,
  );
  // All sit before any is ready, or the hand would be dealt to the first two.
  const seated = await Promise.all(
    seats.map((seat, index) => join(address, table, guests[index], seat)),
  );
  return Promise.all(seated.map((ready) => ready()));
};
