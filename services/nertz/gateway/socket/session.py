"""One socket at one table, from its hello to its close."""

import asyncio
import hashlib
from typing import NoReturn

from nertz.gateway.parts import Parts
from nertz.gateway.socket.audience import News
from nertz.gateway.socket.greeting import Greeting, encoded_view
from nertz.gateway.socket.line import CloseError, Line
from nertz.gateway.socket.outbox import Outbox
from nertz.process.tasks import first_of
from nertz.rules import events
from nertz.rules.inputs import Connect, Disconnect, Input, Sender, Sent
from nertz.rules.intents import Intent, Sit
from nertz.rules.refusals import refuse
from nertz.rules.seating import seat_for
from nertz.store.connection import StoreError
from nertz.store.feed import Feed
from nertz.store.ids import read_table_id
from nertz.store.players import Player
from nertz.wire.frames import Close, ErrorFrame, Hello

HELLO_S_MAX = 10
WELCOME_S_MAX = 10
RETRY_S = 0.5


class Session:
    def __init__(self, parts: Parts, line: Line, typed_table: str, cookie: str | None) -> None:
        self._parts = parts
        self._line = line
        self._table = read_table_id(typed_table)
        self._cookie = cookie
        self._outbox = Outbox()
        self._sender: Sender | None = None
        self._feed: Feed | None = None
        self._greeting: asyncio.Future[Greeting] = asyncio.get_running_loop().create_future()
        self._seat: int | None = None
        """The seat for which this is the socket that counts."""
        self._sit_id = 0
        """The id of the last `sit` that was let through."""
        self._has_appended = False

    async def run(self) -> NoReturn:
        """Raises CloseError or HangUpError. Either way, `say_goodbye` must follow."""
        try:
            hello = await self._receive_hello()
            self._sender = await self._identify(hello)
            if self._table is None:
                raise CloseError(Close.NO_TABLE)
            async with self._parts.audiences.joined(self._table, self) as feed:
                if feed is None:
                    raise CloseError(Close.NO_TABLE)
                await self._greet(feed, hello.cursor)
                await first_of(self._outbox.drain_into(self._line), self._take_intents(feed))
        except (StoreError, TimeoutError):
            raise CloseError(Close.TRY_LATER) from None

    async def say_goodbye(self) -> None:
        """Tells the table that this socket is gone, however long the store takes to listen."""
        while self._has_appended and self._sender:
            try:
                await self._append(Disconnect(self._sender.socket))
                return
            except StoreError:
                await asyncio.sleep(RETRY_S)

    def hear(self, news: News) -> None:
        feed = self._feed
        if feed is None:
            return
        is_greeted = self._greeting.done()
        if is_greeted and self._outbox.is_full:
            self._outbox.clear()
            self._outbox.put(encoded_view(feed, self._line.encoding))
        elif is_greeted:
            self._outbox.put(news.encoded(self._line.encoding))

        for event in news.events:
            self._note(feed, event, is_greeted)
        if not is_greeted and (self._seat is not None or not self._is_seated(feed)):
            self._greeting.set_result(self._greeting_now(feed))

    def lose_feed(self) -> None:
        self._outbox.close(Close.RECONNECT)
        if self._feed and not self._greeting.done():
            self._greeting.set_exception(CloseError(Close.RECONNECT))

    async def _receive_hello(self) -> Hello:
        try:
            async with asyncio.timeout(HELLO_S_MAX):
                while not isinstance(frame := await self._line.receive(), Hello):
                    await self._line.send(ErrorFrame("no_hello", "Send hello first.", frame.id))
        except TimeoutError:
            raise CloseError(Close.NO_HELLO) from None
        return frame

    async def _identify(self, hello: Hello) -> Sender | None:
        token = self._cookie if hello.token is None else hello.token
        if token is None:
            return None
        player = await self._parts.store.players.with_token(token)
        if player is None:
            raise CloseError(Close.BAD_TOKEN)
        socket = self._parts.pulse.new_socket_name()
        return Sender(player.id, player.name, player.bot, socket, _client_name(player, hello))

    async def _greet(self, feed: Feed, cursor: str | None) -> None:
        if feed.is_lost or feed.table.view.closed:
            raise CloseError(Close.RECONNECT if feed.is_lost else Close.TABLE_CLOSED)
        self._feed = feed
        if self._sender and self._is_seated(feed):
            # Judged in the table's order, so that nothing sent earlier can land after `welcome`.
            await self._append(Connect(self._sender))
        else:
            self._greeting.set_result(self._greeting_now(feed))
        async with asyncio.timeout(WELCOME_S_MAX):
            greeting = await self._greeting
        await greeting.send(self._parts.store.logs, cursor)

    def _greeting_now(self, feed: Feed) -> Greeting:
        return Greeting(feed, self._sender.player if self._sender else None, self._line)

    async def _take_intents(self, feed: Feed) -> NoReturn:
        while True:
            frame = await self._line.receive()
            if isinstance(frame, Hello):
                await self._line.send(ErrorFrame("second_hello", "This socket has said hello."))
            elif refusal := self._turn_away(feed, frame):
                await self._line.send(ErrorFrame(refusal.code, refusal.message, frame.id))
            elif self._sender:
                await self._append(Sent(self._sender, frame))

    def _turn_away(self, feed: Feed, intent: Intent) -> events.Refused | None:
        """Watchers write nothing to a log but a `sit` that could succeed, and what follows it."""
        if self._sender is None:
            return refuse("not_seated")
        player = self._sender.player
        if not self._is_seated(feed) and self._sit_id <= feed.table.ledger.last_id(player):
            seat = (
                seat_for(feed.table.view, player, intent.seat) if isinstance(intent, Sit) else None
            )
            if not isinstance(seat, int):
                return seat or refuse("not_seated")
        if isinstance(intent, Sit):
            self._sit_id = max(self._sit_id, intent.id)
        return None

    def _note(self, feed: Feed, event: events.Event, is_greeted: bool) -> None:
        sender = self._sender
        match event:
            case events.Connected() if sender and event.socket == sender.socket:
                self._seat = event.seat
            case events.Connected() if sender and is_greeted:
                if event.seat == feed.table.view.seat_of(sender.player):
                    # A hello that this client gave up on can arrive late. That is no takeover.
                    is_own = sender.client is not None and event.client == sender.client
                    self._outbox.close(Close.RECONNECT if is_own else Close.REPLACED)
            case events.Disconnected() if event.seat == self._seat:
                # This gateway's lease has lapsed, so the table takes its sockets for dead.
                self._outbox.close(Close.RECONNECT)
            case events.Left() | events.Away(leaving=True) | events.Seated():
                if event.seat == self._seat:
                    self._seat = None
            case events.Closed():
                self._outbox.close(Close.TABLE_CLOSED)

    def _is_seated(self, feed: Feed) -> bool:
        return bool(self._sender and feed.table.view.seat_of(self._sender.player) is not None)

    async def _append(self, arrival: Input) -> None:
        assert self._table is not None
        self._has_appended = True
        await self._parts.store.intents.append(self._table, arrival)


def _client_name(player: Player, hello: Hello) -> str | None:
    """Everyone sees this in `connected`, so it is a digest and not the client's own text."""
    if hello.client is None:
        return None
    return hashlib.sha256(f"{player.id} {hello.client}".encode()).hexdigest()[:12]
