"""The fields that a column can be mapped to, and what catalogues call them."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy as _

from citystories.tables import name_key

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

# What an export calls these when the catalogue had no column of its own for them.
IDENTIFIER_COLUMN, FILES_COLUMN = "citystories_id", "citystories_files"


@dataclass(frozen=True)
class Field:
    label: "StrOrPromise"
    names: str  # English, French and German, as `name_key` writes them, the likeliest first
    joined_by: str = ""  # if it takes several columns

    def rank(self, column: str) -> int | None:
        key = name_key(re.sub(r"^(dc|dcterms)[:._ ]", "", column, flags=re.IGNORECASE))
        names = self.names.split()
        return names.index(key) if key in names else None


FIELDS = {
    "identifier": Field(
        _("Identifier"),
        "citystoriesid objectid identifier id identifiant itemid recordid objectnumber "
        "accessionnumber accessionno inventorynumber inventoryno callnumber shelfmark "
        "referencecode reference ref cote numerodinventaire ndinventaire nodinventaire "
        "inventaire signatur archivsignatur inventarnummer inventarnr invnr objektnummer "
        "kennung photoid imageid legacyid uuid number numero nummer no nr",
    ),
    "parent": Field(
        _("Identifier of the parent row"),
        "parentid parent parentidentifier idparent identifiantparent coteparent "
        "ubergeordnet ubergeordneteid elternid",
    ),
    "file": Field(
        _("Picture file"),
        "citystoriesfiles filename filenames file files nomdufichier nomdefichier nomfichier "
        "fichier fichiers dateiname datei dateien bilddatei imagefile filepath path chemin pfad "
        "image images picture pictures photo foto bild scan front recto vorderseite "
        "back verso ruckseite",
        "; ",
    ),
    "media_url": Field(
        _("Web address of the picture"),
        "mediaurl imageurl pictureurl photourl fileurl bildurl urlbild urldatei dateiurl "
        "urlfichier urlimage iiifurl iiifservice isshownby",
        " ",
    ),
    "title": Field(
        _("Title"),
        "title titre titel intitule bezeichnung bildtitel objekttitel caption legende "
        "bildunterschrift name nom",
    ),
    "description": Field(
        _("Description"),
        "description beschreibung bildbeschreibung kurzbeschreibung abstract summary resume "
        "scopeandcontent inhalt caption legende bildunterschrift notes note remarques "
        "commentaire bemerkung bemerkungen objektbeschreibung beschreibungdesgegenstandes",
        "\n\n",
    ),
    "date": Field(
        _("Date, or first year"),
        "date datum datierung datation datecreated createddate created creationdate datetaken "
        "datedecreation datedeprisedevue aufnahmedatum entstehungszeit year annee jahr "
        "yearfrom startyear datestart startdate datefrom earliestdate datededebut datedebut "
        "anneedebut jahrvon datumvon datierungvon beginyear begindate datebegin yearstart "
        "objectdate dateoriginal unitdate entstehungsjahr aufnahmejahr laufzeit issued dateissued",
    ),
    "date_end": Field(
        _("Last year"),
        "yearto endyear dateend enddate dateto latestdate datedefin datefin anneefin "
        "jahrbis datumbis datierungbis yearend anneedefin",
    ),
    "date_qualifier": Field(
        _("Word before the date (circa, before)"),
        "datequalifier precisiondate erganzendedatierung datierungszusatz",
    ),
    "place": Field(
        _("Place"),
        "place location lieu ort aufnahmeort spatial localisation city town ville commune "
        "stadt gemeinde county departement kreis state canton kanton region country pays land "
        "abgebildeterort",
        ", ",
    ),
    "latitude": Field(_("Latitude"), "latitude lat breitengrad breite"),
    "longitude": Field(_("Longitude"), "longitude lon lng long langengrad lange"),
    "position": Field(
        _("Latitude and longitude together"),
        "coordinates coordonnees koordinaten latlon latlng latlong gps geolocation "
        "geolocalisation coordonneesgps coordonneesgeographiques geokoordinaten geopoint "
        "geometry geom wkt",
    ),
    "position_lon_lat": Field(_("Longitude and latitude together"), "lonlat lnglat longlat"),
    "creator": Field(
        _("Photographer or maker"),
        "creator photographer photographername photographe fotograf fotografin author auteur "
        "autor urheber artist createur",
        "; ",
    ),
    "subjects": Field(
        _("Subjects"),
        "subject subjects subjectheadings keywords tags sujet sujets motscles motsclefs "
        "schlagworte schlagworter schlagwort stichworte thema",
        "; ",
    ),
    "language": Field(_("Language"), "language langue sprache lang"),
    "rights": Field(
        _("Rights"),
        "rights droits rechte license licence lizenz copyright rightsstatement rightsuri "
        "licenseurl nutzungsrechte bildrechte urheberrecht droitsdauteur conditionsdutilisation "
        "rightsstatus copyrightstatus",
        "; ",
    ),
    "internal": Field(
        _("Internal: yes keeps it hidden"),
        "citystoriesinternal internal interne intern private prive privat hidden masque "
        "gesperrt restricted accessrestricted confidential confidentiel vertraulich "
        "zugangsbeschrankung sperrvermerk noncommunicable",
        "; ",
    ),
    "access": Field(
        _("Public: no or “internal” keeps it hidden"),
        "public ispublic publique offentlich published publie veroffentlicht audience "
        "visibility visibilite sichtbarkeit access acces zugang publicationstatus "
        "communicabilite communicable conditionsdacces diffusable benutzbarkeit freigabe "
        "freigegeben accessrights accessconditions",
        "; ",
    ),
    "sensitive": Field(
        _("Sensitive"),
        "citystoriessensitive sensitive issensitive sensible sensibel contentwarning "
        "culturallysensitive",
        "; ",
    ),
    "embargo": Field(
        _("Under embargo until"),
        "citystoriesembargo embargo embargountil embargodate embargoend findembargo "
        "communicablele sperrfrist sperrfristende schutzfrist schutzfristende gesperrtbis",
        "; ",
    ),
    "deleted": Field(_("Deleted from the catalogue"), "deleted supprime geloscht"),
}
RESTRICTING = ("internal", "access", "sensitive", "embargo", "deleted")
KNOWN_NAMES = frozenset(name for field in FIELDS.values() for name in field.names.split())

# Column name to field name. An empty field name keeps a column as it is, and out of the guess.
Mapping = dict[str, str]


@lru_cache(maxsize=1024)
def field_called(column: str) -> str:
    """The field that a column of this name would be taken for, or ""."""
    return next((name for name, field in FIELDS.items() if field.rank(column) is not None), "")


def columns_by_field(mapping: Mapping) -> dict[str, list[str]]:
    """For each mapped field its columns, the likeliest first: the town before the country."""
    found: dict[str, list[str]] = {}
    for name, field in FIELDS.items():
        ranks = {column: field.rank(column) for column in mapping if mapping[column] == name}
        if ranks:
            found[name] = sorted(ranks, key=lambda c: (ranks[c] is None, ranks[c] or 0, c))
    return found
