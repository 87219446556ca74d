"""One socket at one table, from its hello to its close."""

import asyncio
import contextlib
import hashlib
from typing import NoReturn

from msgspec.structs import replace

from nertz.gateway import limits
from nertz.gateway.guessing import count_a_look
from nertz.gateway.limits import LimitError
from nertz.gateway.parts import Parts
from nertz.gateway.socket.audience import News
from nertz.gateway.socket.gate import Gate
from nertz.gateway.socket.greeting import Greeting, view_frame
from nertz.gateway.socket.line import CloseError, Line
from nertz.gateway.socket.outbox import Outbox
from nertz.process.tasks import first_of
from nertz.rules import events
from nertz.rules.inputs import Connect, Input, Rename, Sender, Sent
from nertz.rules.intents import Sit
from nertz.store.errors import BacklogError, StoppedError, StoreError
from nertz.store.feed import Feed
from nertz.store.ids import read_table_id
from nertz.store.players import Player
from nertz.store.seats import farewell
from nertz.store.url import Address
from nertz.wire.frames import Close, ErrorFrame, Hello

HELLO_S_MAX = 10
WELCOME_S_MAX = 10


class Session:
    def __init__(self, parts: Parts, line: Line, typed_table: str, cookie: str | None) -> None:
        self._parts = parts
        self._line = line
        self._table = read_table_id(typed_table)
        self._token = cookie
        self._outbox = Outbox()
        self._sender: Sender | None = None
        self._feed: Feed | None = None
        self._greeting: asyncio.Future[Greeting | Close] = (
            asyncio.get_running_loop().create_future()
        )
        self._seat: int | None = None
        """The seat for which this is the socket that counts."""
        self._sent_id = 0
        self._sent_to: Address | None = None
        """The server that took the last thing that this socket appended."""

    async def run(self) -> NoReturn:
        """Raises CloseError or HangUpError."""
        try:
            await self._converse()
        except LimitError as error:
            await self._line.send(ErrorFrame("rate_limited", str(error)))
            raise CloseError(Close.TRY_LATER) from None
        except StoppedError:
            raise CloseError(Close.TABLE_CLOSED) from None
        except (StoreError, TimeoutError):
            raise CloseError(Close.TRY_LATER) from None
        finally:
            if self._sent_to and self._table and self._sender:
                self._parts.goodbyes.add(self._table, self._sender.socket)

    async def _converse(self) -> NoReturn:
        allowance = self._line.allowance
        allowance.spend(limits.HELLOS)
        async with contextlib.AsyncExitStack() as held:
            held.enter_context(allowance.holding(limits.SOCKETS))
            hello = await self._receive_hello()
            if self._parts.pulse.is_lapsed:
                raise CloseError(Close.TRY_LATER)
            self._sender = await self._identify(hello)
            player = self._sender.player if self._sender else None
            if player:
                allowance.spend(limits.HELLOS_OF_A_PLAYER, player)
                held.enter_context(allowance.holding(limits.SOCKETS_OF_A_PLAYER, player))

            feed = await held.enter_async_context(
                self._parts.audiences.joined(self._table, self, allowance)
            )
            count_a_look(allowance, feed.table.view if feed else None, player)
            if feed is None:
                raise CloseError(Close.NO_TABLE)
            if not self._is_seated(feed):
                watchers = limits.WATCHERS_WITH_A_NAME if player else limits.WATCHERS
                held.enter_context(allowance.holding(watchers, self._table))
            elif self._sender:
                await self._note_seat(self._sender.player)

            await self._greet(feed, hello.cursor)
            gate = Gate(feed.table, player, allowance)
            await first_of(self._outbox.drain_into(self._line), self._take_intents(gate))

    def hear(self, news: News) -> None:
        feed = self._feed
        if feed is None:
            return
        is_greeted = self._greeting.done()
        if is_greeted and self._outbox.is_full:
            self._outbox.clear()
            self._outbox.put(self._line.encoding.encode(view_frame(feed)))
        elif is_greeted:
            for data in news.encoded(self._line.encoding):
                self._outbox.put(data)

        for event in news.events:
            self._note(feed, event, is_greeted)
        if not is_greeted and (self._seat is not None or not self._is_seated(feed)):
            self._greeting.set_result(self._greeting_now(feed))

    def check_what_was_sent(self) -> None:
        """A primary that is replaced can take intents with it. Only the client has them still."""
        if not (self._sent_to and self._table and self._sender and self._feed):
            return
        is_judged = self._sent_id <= self._feed.table.ledger.last_id(self._sender.player)
        has_moved = self._sent_to != self._parts.store.intents.server_for(self._table)
        if has_moved and not (is_judged and self._greeting.done()):
            self.dismiss(Close.RECONNECT)

    def dismiss(self, code: Close) -> None:
        self._outbox.close(code)
        if self._feed and not self._greeting.done():
            self._greeting.set_result(code)

    async def _receive_hello(self) -> Hello:
        try:
            async with asyncio.timeout(HELLO_S_MAX):
                while not isinstance(frame := await self._line.receive(), Hello):
                    await self._line.send(ErrorFrame("no_hello", "Send hello first.", frame.id))
        except TimeoutError:
            raise CloseError(Close.NO_HELLO) from None
        return frame

    async def _identify(self, hello: Hello) -> Sender | None:
        if hello.token is not None:
            self._token = hello.token
        if self._token is None:
            return None
        player = await self._player()
        socket = self._parts.pulse.new_socket_name()
        return Sender(player.id, player.name, player.bot, socket, _client_name(player, hello))

    async def _player(self) -> Player:
        player = await self._parts.store.players.with_token(self._token or "")
        if player is None:
            raise CloseError(Close.BAD_TOKEN)
        return player

    async def _note_seat(self, player: str) -> None:
        assert self._table is not None
        await self._parts.store.seats.note(player, self._table, self._parts.store.clock.now_ms())

    async def _sit(self, sender: Sender, intent: Sit) -> None:
        """As the player is now. News of a change can overtake the `sit`, so it is sent again."""
        await self._note_seat(sender.player)
        before = await self._player()
        await self._append(Sent(replace(sender, name=before.name), intent))
        after = await self._parts.store.players.get(before.id)
        if after != before:
            for news in [Rename(after.id, after.name)] if after else farewell(before.id):
                await self._append(news)

    async def _greet(self, feed: Feed, cursor: str | None) -> None:
        if feed.table.view.closed:
            raise CloseError(Close.TABLE_CLOSED)
        if feed.is_lost or self._outbox.close_code:
            raise CloseError(Close.RECONNECT)
        self._feed = feed
        if self._sender and self._is_seated(feed):
            # Judged in the table's order, so that nothing sent earlier can land after `welcome`.
            await self._append(Connect(self._sender))
        else:
            self._greeting.set_result(self._greeting_now(feed))
        async with asyncio.timeout(WELCOME_S_MAX):
            greeting = await self._greeting
        if isinstance(greeting, Close):
            raise CloseError(greeting)
        await greeting.send(self._parts.store.logs, cursor)

    def _greeting_now(self, feed: Feed) -> Greeting:
        return Greeting(feed, self._sender.player if self._sender else None, self._line)

    async def _take_intents(self, gate: Gate) -> NoReturn:
        while True:
            frame = await self._line.receive()
            if isinstance(frame, Hello):
                await self._line.send(ErrorFrame("second_hello", "This socket has said hello."))
            elif error := gate.turn_away(frame):
                await self._line.send(error)
            elif self._sender and not gate.is_resend(frame):
                if isinstance(frame, Sit):
                    await self._sit(self._sender, frame)
                else:
                    await self._append(Sent(self._sender, frame))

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
                # This gateway's lease has lapsed, or the player's tokens are to be checked again.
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
        self.check_what_was_sent()
        if self._outbox.close_code:
            return
        intents, sent_to = self._parts.store.intents, self._sent_to
        self._sent_to = intents.server_for(self._table)
        self._sent_id = arrival.intent.id if isinstance(arrival, Sent) else 0
        try:
            await intents.append(self._table, arrival)
        except BacklogError:
            # No goodbye for a hello that was refused, or a full backlog would go on growing.
            self._sent_to = sent_to
            await self._line.send(ErrorFrame("busy", "The site is too busy. Reconnecting."))
            raise


def _client_name(player: Player, hello: Hello) -> str | None:
    """Everyone sees this in `connected`, so it is a digest and not the client's own text."""
    if hello.client is None:
        return None
    return hashlib.sha256(f"{player.id} {hello.client}".encode()).hexdigest()[:12]
