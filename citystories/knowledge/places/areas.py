"""Countries and American states, by the names and abbreviations that catalogues use."""

import json
from functools import cache

from citystories.knowledge.places.gazetteer import Area, Town, geonames_file, place_key

_STATES = (
    "AL:Ala AZ:Ariz AR:Ark CA:Calif,Cal CO:Colo CT:Conn DE:Del DC:D.C FL:Fla GA:Ga ID:Ida,Id IL:Ill"
    " IN:Ind IA:Ia KS:Kan,Kans KY:Ky LA:La ME:Me MD:Md MA:Mass MI:Mich MN:Minn MS:Miss MO:Mo"
    " MT:Mont NE:Neb,Nebr NV:Nev NH:N.H NJ:N.J NM:N.M,N.Mex NY:N.Y NC:N.C ND:N.D,N.Dak OK:Okla"
    " OR:Ore,Oreg,Or PA:Pa,Penn RI:R.I SC:S.C SD:S.D,S.Dak TN:Tenn TX:Tex VT:Vt VA:Va WA:Wash,Wn"
    " WV:W.Va WI:Wis,Wisc WY:Wyo"
)
_COUNTRIES = (
    "CH:Suisse,Schweiz DE:Allemagne,Deutschland FR:Frankreich AT:Autriche,Österreich"
    " IT:Italie,Italien BE:Belgique,Belgien NL:Pays-Bas,Niederlande,Netherlands,Holland"
    " ES:Espagne,Spanien RU:Russie,Russland PL:Pologne,Polen DZ:Algérie,Algerien MA:Maroc,Marokko"
    " GB:England,Scotland,Wales,Angleterre,Great-Britain US:USA,U.S.A,États-Unis CA:Kanada"
    " VI:Virgin-Islands"
)


def _spellings(table: str) -> dict[str, str]:
    entries = (entry.split(":") for entry in table.split())
    return {place_key(name): code for code, names in entries for name in names.split(",")}


# They are words too ("Me", "Miss", "Ore"), so they count only after a town and a comma.
ABBREVIATIONS = {key: Area("US", code) for key, code in _spellings(_STATES).items()}


@cache
def area_names() -> dict[Area, str]:
    """In English, as DBpedia's titles have them."""
    with geonames_file("countries") as countries, geonames_file("us_states") as states:
        names = {Area(code): about["name"] for code, about in json.load(countries).items()}
        return names | {
            Area("US", code): about["name"] for code, about in json.load(states).items()
        }


def full_name(town: Town) -> str:
    """With its state or country: "Moscow, Idaho"."""
    area = area_names().get(town.area) or area_names().get(Area(town.country))
    return f"{town.name}, {area}" if area else town.name


@cache
def _by_name() -> dict[str, list[Area]]:
    areas = {key: [Area(code)] for key, code in _spellings(_COUNTRIES).items()}
    for area, name in area_names().items():
        areas.setdefault(place_key(name), []).append(area)
    return areas


def areas_called(key: str) -> list[Area]:
    return _by_name().get(key, [])
