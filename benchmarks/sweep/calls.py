"""What is asked of each route, where the permission tests' request would do too little."""

from citystories.archive.models import Item
from citystories.curation.filters import GAPS, STATES
from citystories.knowledge.models import Entity, Linking
from crowd.campaigns.models import Campaign, Question
from crowd.hybrids.choosing import LOOP, SWITCHING
from crowd.learning.doubts import doubts_in
from crowd.results.bulk import batches_of
from crowd.results.evidence import last_answer
from crowd.results.labels import sampled_items, terms_of
from crowd.results.review import PILES
from crowd.studio.views.labelling import AS_NEW

STUDIO, API = "studio/campaigns/<slug>/", "api/v1/campaigns/<slug>/"
SEARCHES = ["q=negative", "q=harbour+1923", "category=Place&years=1900-1930"]
FILTERS = [
    *(f"missing={gap}" for gap in GAPS),
    *(f"state={state}" for state in STATES),
    *("source=joint", "source=catalogue", "q=harbour", "page=200"),
]
REVIEWS = [*(f"pile={pile}" for pile in PILES), "category=person&confidence=0.9"]
BOARDS = ["campaign=hall", "of=teams&period=all"]
# Each is asked besides the route without a query.
QUERIES = {
    **dict.fromkeys(["search/", "api/v1/search/", "collections/<slug>/"], SEARCHES),
    **dict.fromkeys(["collections/<slug>/curate/", "api/v1/curation/<slug>/items/"], FILTERS),
    **dict.fromkeys([f"{STUDIO}review/", f"{API}review/"], REVIEWS),
    **dict.fromkeys(["leaderboard/", "api/v1/leaderboard/"], BOARDS),
    "api/v1/items/": ["collection=hall", "page=100", "q=harbour"],
    "api/v1/search/suggestions/": ["q=har"],
    "studio/new/": ["collection=hall"],
    "people/": ["q=simulated"],
    f"{STUDIO}labels/column/": ["column=subjects", "column=subjects&all=1"],
    f"{API}labels/column/": ["column=subjects"],
}
# Their job is all of the data, or all of one person's.
DOWNLOADS = ("export", f"{STUDIO}answers/", "me/data.json", "api/v1/me/data/")
ELSEWHERE = {
    "GET api/v1/streams/<secret>/": "An open stream: `benchmarks.pairs` times its events.",
    **dict.fromkeys(
        ["POST search/picture.jpg", "POST teams/", f"POST {STUDIO}hybrid/advice/"],
        "The same view as its GET.",
    ),
    "POST api/v1/harvests/": "It needs another archive's server.",
    "POST harvest/": "It needs another archive's server.",
    "POST campaigns/<slug>/expert/": "A label is posted to the address of its task.",
}
# By name. They work something out, or change only a session or a cookie.
STORE_NOTHING = {
    "POST api/v1/offers/<token>/step/",
    "POST api/v1/people/<pk>/password-link/",
    "POST api/v1/search/examples/ item",
    "POST people/<pk>/ action link",
    "POST kiosk/end/",
    "POST sign-out/",
}
# Who sends it, where the first who may has done so before, or is signed in.
SENDERS = {
    **dict.fromkeys(["POST join/<code>/", "POST campaigns/<slug>/", "POST sign-up/"], "nobody"),
    **dict.fromkeys(["POST class/", "POST class/<code>/", "POST setup/<secret>/"], "nobody"),
    **dict.fromkeys(["POST api/v1/join/<code>/", f"POST {API}welcome/"], "admin"),
    **dict.fromkeys(["POST api/v1/decks/<pk>/rounds/", "POST cards/decks/<pk>/play/"], "admin"),
    "POST kiosk/next/": "tablet",
}


def heaviest(values):
    """The shelf's addresses, pointed at the rows that have the most behind them."""
    campaign = Campaign.objects.get(slug=values["<slug>"])
    busy = campaign.questions.filter(state="settled").order_by("-answer_count", "pk").first()
    item = Item.objects.in_circulation().filter(questions__answer_count__gt=20).first()
    gold = campaign.questions.filter(known_source=Question.Known.STAFF).order_by("pk").last()
    commonest = Entity.objects.get(uri="drawn:0")
    return values | {
        f"{API}doubts/<question>/": {"<question>": doubts_in(campaign).earliest("pk").pk},
        "<question>": busy.pk,
        "<batch>": batches_of(campaign)[0].id,
        "/items/<pk>": item.pk,
        "/entities/<pk>": commonest.pk,
        "/gold/<pk>": gold.pk,
    }


def bodies(values):
    """By method, route and any query: what to add to the shelf's body, for each of its requests."""
    campaign = Campaign.objects.get(slug=values["<slug>"])
    more = [*(category["name"] for category in campaign.game.categories), "Animal"]
    through, question = last_answer(campaign), values["<question>"]
    doubt = values[f"{API}doubts/<question>/"]["<question>"]
    term = terms_of(campaign=campaign, column="subjects", among=sampled_items(campaign))[0].text
    column = [{"column": "subjects", "meanings": {term: "place"}}]
    return {
        f"POST {STUDIO}status/": [{"action": name} for name in ("pause", "finish")],
        f"POST {STUDIO}start/": [{"audience": "anyone"}],
        f"PATCH {API}": [
            {"accuracy": 0.9},
            {"categories": more},
            {"budget": 5_000_000},
            {"topic_column": "place"},
        ],
        "POST api/v1/campaigns/": [{"game": "categories"}, {"game": "year"}],
        f"POST {STUDIO}review/bulk/": [{"through": through}, {"undo": values["<batch>"]}],
        f"POST {STUDIO}review/decide/": [{"question": question}],
        f"POST {STUDIO}probe/": [{"action": "end"}],
        f"POST {API}labels/column/": column,
        f"POST {STUDIO}volunteers/<pk>/": [{"action": "pause", "note": "A test."}],
        f"PATCH {API}volunteers/<pk>/": [{"is_paused": True}],
        f"POST {API}reasons/": [{"category": "place", "source": "added", "term": "mill"}],
        f"PUT {API}model/": [{"model": "logistic-td"}],
        f"PUT {API}hybrid/": [{"hybrid": LOOP}],
        f"PUT {API}transparency/": [{"shown": "guess"}],
        "PUT api/v1/me/language/": [{"language": "fr"}],
        "PUT api/v1/me/rewards/": [{"is_ranked": False}],
        "POST api/v1/search/examples/": [{"item": values["/items/<pk>"]}],
        "POST collections/<slug>/curate/change/": [{}, {"everything": "1", "confirmed": "1"}],
        "POST studio/new/": [{"game": "categories"}, {"game": "year"}],
        f"POST {STUDIO}settings/": [
            {"accuracy": 90},
            {"category": "Animal"},
            {"budget": 5_000_000},
            {"topic_column": "place"},
        ],
        f"POST {STUDIO}review/doubts/?question={doubt}": [{"question": doubt}],
        f"POST {STUDIO}check/": [{}, {"skip": "1"}],
        f"POST {STUDIO}labels/column/?column=subjects": [
            {"term": term, "meaning": "place"},
            {"term": term, "meaning": AS_NEW, "action": "add"},
        ],
        f"POST {STUDIO}review/why/?question={question}": [
            {"category": "place", "source": "added", "term": "mill"},
            {"undo": values["<reason>"]},
        ],
        f"POST {STUDIO}hybrid/": [{"hybrid": LOOP}, {"hybrid": SWITCHING}],
        f"POST {STUDIO}hybrid/side-questions/": [{}, {"sams": 1}, {"remove": 1}, {"nomination": 1}],
        f"POST {STUDIO}hybrid/transparency/": [{"shown": "guess"}],
        f"POST {STUDIO}quiz/": [
            {"quiz_length": 8, "pass_mark": 70, "retries": 1, "gold_share": 10}
        ],
        f"POST {STUDIO}experts/": [{"count": 30}],
        f"POST {STUDIO}share/": [
            {"make": kind, f"{kind}-label": "Hall", "class-days": 7}
            for kind in ("link", "kiosk", "class")
        ],
        "POST studio/decks/": [
            {"do": "import"},
            {"do": "build", "collection": campaign.collection_id},
        ],
        "POST cards/<pk>/": [{}, {"joker": "1"}],
        "POST collections/<slug>/access/": [{"all_archivists": "True"}],
        "POST collections/<slug>/settings/": [
            {"visibility": "public"},
            {"visibility": "private", "action": "close"},
            {"delete": "1", "name": values["<slug>"]},
        ],
        "POST collections/<slug>/linking/": [
            {"linker": Linking.Linker.values[-1]},
            {"upload": "1"},
        ],
        "POST collections/<slug>/linking/correct/": [{"meaning": "none"}, {"uri": "drawn:1"}],
        "POST give/": [{"has_rights": "1"}],
        "POST account/": [{"action": name} for name in ("password", "token", "revoke")],
        "POST me/card/": [{"action": "issue"}, {"action": "revoke"}],
        "POST me/data/": [{"sure": "1"}],
        "POST people/<pk>/": [
            {"action": "save", "role": "archivist", "is_active": "1"},
            *({"action": name} for name in ("link", "revoke")),
        ],
        "POST language/": [{"language": "fr"}],
        "PATCH api/v1/institution/": [{"name": "County archive"}],
        "POST site/institution/": [{"name": "Town archive", "colour": "#224466"}],
    }
