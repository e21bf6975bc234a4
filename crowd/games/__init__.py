"""One module per kind of answer. `protocol.Game` says what each supplies."""

from crowd.games.categories import Categories
from crowd.games.protocol import Game

GAMES: dict[str, type[Game]] = {game.name: game for game in (Categories,)}
