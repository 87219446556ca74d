"""Becoming a player, which takes only a name."""

from fastapi import APIRouter, Request, Response

from nertz.gateway import limits
from nertz.gateway.api.identity import KnownPlayer, remember
from nertz.gateway.parts import Allowed, Gateway
from nertz.store.players import Player
from nertz.wire.bodies import Guest, Me, NewGuest, Rename

router = APIRouter()


@router.post("/api/guests", status_code=201)
async def create_guest(
    body: NewGuest, request: Request, response: Response, gateway: Gateway, allowance: Allowed
) -> Guest:
    allowance.spend(limits.GUESTS)
    player, token = await gateway.store.players.create(body.name, bot=body.bot)
    remember(request, response, token)
    return Guest(player=player.id, name=player.name, token=token)


@router.patch("/api/me")
async def rename(body: Rename, player: KnownPlayer, gateway: Gateway) -> Me:
    await gateway.store.players.save(Player(player.id, body.name, player.bot))
    return Me(player=player.id, name=body.name)
