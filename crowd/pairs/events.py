"""A player's server-sent events.

Each response ends at once, with the latest event if they lack it, and says when to come back with
`Last-Event-ID`. So no stream holds one of the few web threads, no proxy buffers one, and any web
process can answer: all that they share is the database.
"""

import json
import re
import time
from collections.abc import Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.db import Error, connection

from crowd.campaigns import sql
from crowd.pairs.models import Against, Player

PATH = re.compile(r"/api/v1/streams/([0-9a-f]{32})/")
HEADERS = {"Content-Type": "text/event-stream", "Cache-Control": "no-store"}
# Milliseconds until the next look: while a partner types, while one may come, and between rounds.
LIVE, OPEN, IDLE = 200, 800, 1500


def news_of(player: Player) -> dict[str, Any]:
    """How the round stands. It holds no word of either player's."""
    left = None if player.ends_at is None else max(0.0, player.ends_at - time.time())
    return {
        "version": player.version,
        "number": player.number,
        "is_playing": player.is_playing,
        "seconds_left": left and round(left, 2),
        "against": player.against,
        "with_friend": player.friend_id is not None and player.partner_id == player.friend_id,
        "their_count": len(player.theirs),
        "is_partner_done": player.is_partner_done,
        "is_awaited": player.is_awaited,
        "matched": player.matched,
        "points": player.outcome and player.outcome["points"],
        "total": (player.outcome or player.dealt).get("total"),
    }


def stream(secret: str, last_event: str) -> bytes | None:
    found = sql.row(
        "SELECT version, against, is_partner_done, is_playing FROM pairs_player WHERE secret = %s",
        secret,
    )
    if found is None:
        return None
    version, against, is_partner_done, is_playing = found
    pause = (
        LIVE if against == Against.LIVE and not is_partner_done else OPEN if is_playing else IDLE
    )
    text = f"retry: {pause}\n"
    if last_event != str(version) and (player := Player.where("secret = %s", secret)):
        text += f"id: {player.version}\ndata: {json.dumps(news_of(player))}\n"
    else:  # A browser forgets the id if a response has none.
        text += f"id: {version}\n"
    return f"{text}\n".encode()


def with_streams(site: WSGIApplication) -> WSGIApplication:
    """Answer streams ahead of Django's request cycle, which costs ten times as much as they do."""

    def application(environ: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        if (path := PATH.fullmatch(environ["PATH_INFO"])) and environ["REQUEST_METHOD"] == "GET":
            try:
                if body := stream(path[1], environ.get("HTTP_LAST_EVENT_ID", "")):
                    respond("200 OK", [*HEADERS.items(), ("Content-Length", str(len(body)))])
                    return [body]
            except Error:  # A lost connection: the site opens a new one.
                connection.close()
        return site(environ, respond)

    return application
