"""The WebSocket protocol itself, and the order in which a table's sockets are written to."""

import asyncio
import gc
from socket import SO_RCVBUF, SOL_SOCKET
from urllib.parse import urlsplit

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidMessage, InvalidStatus

from nertz.gateway.play import broadcasts, inbound, outbound
from nertz.gateway.play.session import Session
from nertz.gateway.transport import http_protocol, ticker, websocket
from nertz.rules.match import Dealer
from nertz.store.tables.follower import Follower
from nertz.store.tables.log_reader import LogReader
from tests.support.waiting import PATIENCE_S, eventually


async def test_fragments_pings_and_a_goodbye_are_understood(site):
    socket = await site.join(await site.table())
    await socket.connection.send(['{"type"', ':"pi', 'ng"}'])
    await socket.frame("pong")
    await asyncio.wait_for(await socket.connection.ping(), PATIENCE_S)
    await socket.close()
    assert socket.connection.close_code == 1000


async def test_text_that_is_not_utf8_or_too_long_in_pieces_closes_the_socket(site):
    table = await site.table()
    for message, code in [(b"\xff", 1007), ([b"x" * 3000] * 2, 1009)]:
        socket = await site.join(table)
        await socket.connection.send(message, text=True)
        assert await socket.close_code() == code


async def test_a_socket_at_another_route_is_told_the_right_one(site):
    with pytest.raises(InvalidStatus, match="404") as refusal:
        await connect(site.url.replace("http", "ws") + "/ws/table")
    assert b"/ws/tables/TABLE" in refusal.value.response.body


async def test_a_silent_socket_is_kept_only_while_it_answers_pings(site, monkeypatch):
    table = await site.table()
    [ana] = await site.seat(table, "Ana")
    monkeypatch.setattr(ticker, "TICK_S", 0.05)
    quiet, gone = await site.seat(table, "Quiet", "Gone")
    gone.connection.transport.pause_reading()

    assert (await ana.event("disconnected"))["seat"] == 2
    assert (await quiet.do("ready"))["type"] == "readied"


async def test_frames_that_wait_for_a_busy_session_are_bounded(site, monkeypatch):
    monkeypatch.setattr(inbound, "QUEUED_FRAMES_MAX", 3)
    socket = await site.join(await site.table(), await site.guest())
    for kind in ["sit", *["ready"] * 4]:
        await socket.intend(kind)
    assert await socket.close_code() in (1008, 1006)


async def test_players_hear_before_a_crowd_which_misses_nothing(site, monkeypatch):
    table = await site.table()
    crowd = [await site.join(table) for _ in range(3 * outbound.SPECTATORS_A_TURN)]
    [ana] = await site.seat(table, "Ana")
    for watcher in crowd:
        await watcher.event("connected")
    monkeypatch.setattr(outbound, "SPECTATORS_A_SECOND", 0)
    turns, write = [], websocket.WebSocketProtocol.write

    def noting_the_turn(self, messages):
        write(self, messages)
        if not turns or turns[-1][-1] == "over":
            turns.append([])
            asyncio.get_running_loop().call_soon(turns[-1].append, "over")
        turns[-1].append(self)

    monkeypatch.setattr(websocket.WebSocketProtocol, "write", noting_the_turn)
    await ana.do("ready")
    for watcher in crowd:
        await watcher.event("readied")
        assert watcher.events == crowd[0].events

    assert sum(len(turn) - 1 for turn in turns) == 1 + len(crowd)
    assert max(len(turn) - 1 for turn in turns) <= 1 + outbound.SPECTATORS_A_TURN
    assert turns[0][0]._transport.get_extra_info("peername") == ana.connection.local_address


async def test_what_has_gone_leaves_no_cycles_for_the_collector(site, monkeypatch):
    monkeypatch.setattr(broadcasts, "LINGER_S", 0)

    def alive():
        return [
            one
            for one in gc.get_objects()
            if isinstance(one, Session | websocket.WebSocketProtocol | Follower | Dealer)
        ]

    gc.collect()
    gc.disable()
    try:
        before = len(alive())
        table = await site.table(bots=["easy"])
        sockets = [*await site.playing(table, "Ana", "Bo"), await site.join(table)]
        await sockets[0].do("flip")
        assert len(alive()) > before
        await sockets[0].close()
        for socket in sockets:
            socket.connection.transport.abort()
        await eventually(lambda: len(alive()) <= before)
    finally:
        gc.enable()


async def test_sockets_that_come_together_or_come_again_soon_share_one_load(site, monkeypatch):
    table, loads, load = await site.table(), [], LogReader.load

    async def counted(self, table, with_decks=False):
        loads.append(with_decks)
        return await load(self, table, with_decks=with_decks)

    monkeypatch.setattr(LogReader, "load", counted)
    for _ in range(2):
        for socket in await asyncio.gather(*(site.join(table) for _ in range(4))):
            await socket.close()
    assert loads == [False]


@pytest.mark.parametrize(
    "fields",
    ["Sec-WebSocket-Version: 13", f"Sec-WebSocket-Version: 8\r\nSec-WebSocket-Key: {'A' * 22}=="],
)
async def test_a_handshake_that_lacks_a_part_is_told_which(site, fields):
    reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(site.url).port)
    upgrade = "Host: x\r\nConnection: Upgrade\r\nUpgrade: websocket"
    writer.write(f"GET /ws/tables/x HTTP/1.1\r\n{upgrade}\r\n{fields}\r\n\r\n".encode())
    answer = await asyncio.wait_for(reader.read(), PATIENCE_S)
    writer.close()
    assert (answer[:12], b"version 13 and a key" in answer) == (b"HTTP/1.1 400", True)


async def test_a_connection_with_answers_unread_cannot_become_a_socket(site, monkeypatch):
    """Its writes are paused already, so a socket would never learn that they are piling up."""
    made = http_protocol.HttpProtocol.connection_made

    def clogged(self, transport):
        made(self, transport)
        monkeypatch.setattr(transport, "get_write_buffer_size", lambda: 1)

    table = await site.table()
    monkeypatch.setattr(http_protocol.HttpProtocol, "connection_made", clogged)
    with pytest.raises((InvalidMessage, ConnectionError)):
        await site.open(table)


async def test_a_socket_that_is_behind_in_reading_is_not_taken_for_a_silent_one(site, monkeypatch):
    table = await site.table()
    monkeypatch.setattr(ticker, "TICK_S", 0.05)
    slow, gone = await site.seat(table, "Slow", "Gone")
    ana = await site.join(table)
    slow.connection.transport.get_extra_info("socket").setsockopt(SOL_SOCKET, SO_RCVBUF, 32_768)
    slow.connection.transport.pause_reading()
    for _ in range(4000):
        await slow.send(type="an error quotes this " * 9)
    await gone.do("ready")
    gone.connection.transport.pause_reading()

    assert (await ana.event("disconnected"))["seat"] == 1


async def test_a_silent_player_is_missed_sooner_while_a_hand_is_on(site, monkeypatch):
    table = await site.table()
    ana, bo = await site.playing(table, "Ana", "Bo")
    monkeypatch.setattr(ticker, "TICK_S", 0.3)
    monkeypatch.setattr(websocket, "PING_TICKS", 100 * PATIENCE_S)

    bo.connection.transport.pause_reading()

    assert (await ana.event("disconnected"))["seat"] == 1
