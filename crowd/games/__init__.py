"""One module per kind of answer. `protocol.Game` says what each supplies."""

from crowd.games.categories import Categories
from crowd.games.protocol import Game
from crowd.games.tags import Tags

GAMES: dict[str, type[Game]] = {game.name: game for game in (Categories, Tags)}
DEFAULT_GAME = Categories.name
