// node colyseus.js PORT [VALKEY_SOCKET]
// A room relays each move to its four clients. Given a Valkey, it stores the move first.
const { Room, Server } = require("@colyseus/core");
const { WebSocketTransport } = require("@colyseus/ws-transport");

const [port, valkeySocket] = process.argv.slice(2);
const valkey =
  valkeySocket && new (require("ioredis"))({ path: valkeySocket, enableAutoPipelining: true });

class Table extends Room {
  maxClients = 4;
  seq = 0;

  onCreate() {
    // There is no state to patch, so the peer is spared twenty idle timers a second a room.
    this.patchRate = null;
    this.onMessage("move", (client, move) => {
      const event = { seq: ++this.seq, at_ms: Date.now(), by: client.sessionId, ...move };
      if (!valkey) return this.broadcast("moved", event);
      valkey
        .xadd(this.roomId, "*", "event", JSON.stringify(event))
        .then(() => this.broadcast("moved", event));
    });
  }
}

async function serve() {
  if (valkey) await valkey.ping();
  const express = (app) => app.get("/readyz", (_request, response) => response.end());
  const game = new Server({ transport: new WebSocketTransport(), express, greet: false });
  game.define("table", Table);
  await game.listen(Number(port), "127.0.0.1");
}

serve();
