"""The stretches of a text that may be names. Capitals suffice; a trained pipeline adds to them."""

import re
import unicodedata
from functools import cache
from typing import Any, NamedTuple

from django.conf import settings

from citystories.knowledge.places.toponyms import NAMED_AFTER


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


PIPELINES = {"en": "en_core_web", "fr": "fr_core_news", "de": "de_core_news"}
MAX_TOKENS, MAX_LETTERS = 9, 100
JOINING = _words(
    "of the for and on upon in at de du des la le les d' l' d’ l’ sur en et aux au à von vom"
    " van der den am an im zu zur und für di da del della y 's ’s & - ,"
)
TITLES = _words(
    "mr mrs ms miss dr prof professor sir lord lady president chairman minister secretary"
    " senator governor mayor general gen colonel col captain capt lieutenant lt rev king queen"
    " prince pope chancellor director m mme mlle monsieur madame président général abbé herr"
    " frau präsident kanzler kanzlerin bundesrat"
)
SURNAMES_TOO = _words("King Lord Prince Pope")  # after a name, with none to follow
CALENDAR = _words(
    "january february march april may june july august september october november december"
    " monday tuesday wednesday thursday friday saturday sunday januar februar märz mai juni juli"
    " oktober dezember montag dienstag mittwoch donnerstag freitag samstag sonntag"
)
NO_NAMES = TITLES | CALENDAR
LEGAL_FORM = re.compile(r"(?:,? (?:Inc|Corp|Corporation|Co|Ltd|Plc|PLC|AG|SA|NV|GmbH)\.?)+$")
PLAIN = re.compile(r"[\w\u0300-\u036f .,'’&-]+")


class Spot(NamedTuple):
    start: int
    end: int
    name: str
    words: int
    whole: bool  # No capitalised word touches it: not the "Lincoln" of "Lincoln Steffens".
    opening: bool  # It would have a capital even if it were no name.
    label: str = ""  # a trained pipeline's, or "-" if that saw no name here

    @property
    def spellings(self) -> list[str]:
        name = self.name.title() if self.name.isupper() and len(self.name) > 5 else self.name
        spaced = re.sub(r"\b([A-Z]\.)(?=[A-Z]\.? ?[A-Z]?[a-z])", r"\1 ", name)  # "T.S. Eliot"
        turned = re.sub(r"^(University) of (\w+)$", r"\2 \1", name)
        return list(dict.fromkeys([self.name, name, spaced, turned, LEGAL_FORM.sub("", name)]))


@cache
def pipeline(language: str, trained: bool) -> Any:
    import spacy

    for size in ("lg", "md", "sm") if trained else ():
        if spacy.util.is_package(name := f"{PIPELINES[language]}_{size}"):
            return spacy.load(name, enable=["tok2vec", "ner"])
    return spacy.blank(language)


def spot_names(text: str, language: str) -> list[Spot]:
    nlp = pipeline(language, settings.SPACY_PIPELINES)
    doc = nlp(text)
    tokens = [token.text for token in doc]
    capital = [word[0].isupper() for word in tokens]
    opens = [i == 0 or _ends_sentence(tokens[i - 1]) for i in range(len(tokens))]
    # Capitalised, and not merely as "The" or "Professor" is.
    naming = [
        capital[i] and not (word.lower().rstrip(".") in TITLES or (opens[i] and doc[i].is_stop))
        for i, word in enumerate(tokens)
    ]
    labels = {(entity.start, entity.end - 1): entity.label_ for entity in doc.ents}
    nouns = language == "de"
    longer = [match.span() for match in NAMED_AFTER.finditer(text)]

    def touches(index: int, step: int) -> bool:
        index += step
        if 0 <= index + step < len(tokens) and capital[index + step]:
            if tokens[index] in ("-", "&"):
                return True
            if tokens[index] == "of":  # "Bank of Montreal", but not "View of Montreal"
                return not opens[index - 1]
            if tokens[index] in ("'s", "’s"):  # "Martha's Vineyard", but not "France's Marie Curie"
                goes_on = any(w == "of" or w[0].isupper() for w in tokens[index + 2 : index + 3])
                return naming[index + step] and not goes_on
        elif step > 0 and index < len(tokens) and tokens[index] in SURNAMES_TOO:
            return True
        return 0 <= index < len(tokens) and naming[index] and not (nouns and step < 0)

    spots = []
    for first in (i for i in range(len(tokens)) if capital[i]):
        for last in range(first, min(len(tokens), first + MAX_TOKENS)):
            word = tokens[last]
            if not capital[last]:
                after_initial = len(tokens[last - 1]) <= 2
                if word.lower() in JOINING or (word == "." and after_initial):
                    continue
                break
            start, end = doc[first].idx, doc[last].idx + len(word)
            name = unicodedata.normalize("NFC", text[start:end]).replace("’", "'")
            if len(name) > MAX_LETTERS or not PLAIN.fullmatch(name) or name.count(",") > 1:
                break
            if first == last and _is_no_name(name, doc[first].is_stop):
                continue
            if first < last and word.istitle() and doc[last].is_stop and "." in tokens[last - 1]:
                break  # "N.J. The" runs into the next sentence.
            label = labels.get((first, last), "-" if nlp.has_pipe("ner") else "")
            is_part = any(a <= start and end < b for a, b in longer) and " and " not in name
            whole = not (touches(first, -1) or touches(last, 1) or is_part)
            words = sum(capital[first : last + 1]) - (first < last and tokens[first] == "The")
            spots.append(Spot(start, end, name, words, whole, opens[first] or nouns, label))
    return spots


def _ends_sentence(token: str) -> bool:
    return token in tuple('.!?:;"“«[(') or "\n" in token


def _is_no_name(word: str, is_stop: bool) -> bool:
    plain = word.lower().rstrip(".")
    return len(plain) < 2 or (is_stop and not word.isupper()) or plain in NO_NAMES
