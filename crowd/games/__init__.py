"""One module per kind of answer. `protocol.Game` says what each supplies."""

from crowd.games.categories import Categories
from crowd.games.location import Location
from crowd.games.protocol import Game
from crowd.games.rapid import Rapid
from crowd.games.regions import Regions
from crowd.games.tags import Tags
from crowd.games.validator import Validator
from crowd.games.year import YearFinder

GAMES: dict[str, type[Game]] = {
    game.name: game
    for game in (Categories, YearFinder, Location, Tags, Validator, Rapid, Regions)
}
DEFAULT_GAME = Categories.name
