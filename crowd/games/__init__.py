"""One module per kind of answer. `protocol.Game` says what each supplies."""

from django.conf import settings
from django.utils.module_loading import import_string

from crowd.games.categories import Categories
from crowd.games.explain import Explain
from crowd.games.location import Location
from crowd.games.protocol import Game
from crowd.games.rapid import Rapid
from crowd.games.regions import Regions
from crowd.games.tags import Tags
from crowd.games.twenty import TwentyQuestions
from crowd.games.validator import Validator
from crowd.games.year import YearFinder

OWN = (Categories, YearFinder, Location, Tags, Validator, Rapid, TwentyQuestions, Regions, Explain)
GAMES: dict[str, type[Game]] = {
    game.name: game for game in (*OWN, *map(import_string, settings.MORE_GAMES))
}
DEFAULT_GAME = Categories.name
