"""Play-cards over the API."""

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from citystories.accounts.permissions import MayCurate, MayPlay, person
from citystories.archive.models import Collection
from crowd.decks import building, daily, rounds, serializers
from crowd.decks.importing import import_decks
from crowd.decks.models import Card, Deck, Draw
from crowd.decks.records import records_of, set_interest

TAGS = ["play-cards"]


class Decks(APIView):
    permission_classes = [AllowAny]

    @extend_schema(responses=serializers.DeckRecordSerializer(many=True), tags=TAGS)
    def get(self, request: Request) -> Response:
        """The decks that you can play, and how you have done."""
        return Response(serializers.DeckRecordSerializer(records_of(request.user), many=True).data)


class Playing(APIView):
    permission_classes = [MayPlay]

    def reply(self, draw: Draw) -> Response:
        table = rounds.table_of(draw.round, person(self.request))
        move = {"card": rounds.face_of(draw), "round": table}
        return Response(serializers.CardMoveSerializer(move).data)


class Interest(Playing):
    @extend_schema(request=serializers.DeckInterestSerializer, responses={204: None}, tags=TAGS)
    def post(self, request: Request) -> Response:
        """Add a deck's topic to your interests, or take it out."""
        given = serializers.DeckInterestSerializer().run_validation(request.data)
        set_interest(volunteer=person(request), **given)
        return Response(status=204)


class Start(Playing):
    @extend_schema(request=None, responses=serializers.CardRoundSerializer, tags=TAGS)
    def post(self, request: Request, pk: int) -> Response:
        """The round that you left unfinished, or a new one."""
        started = rounds.start_round(deck=get_object_or_404(Deck, pk=pk), volunteer=person(request))
        table = rounds.table_of(started, person(request))
        return Response(serializers.CardRoundSerializer(table).data)


class Guess(Playing):
    @extend_schema(
        request=serializers.CardGuessSerializer, responses=serializers.CardMoveSerializer, tags=TAGS
    )
    def post(self, request: Request, pk: int) -> Response:
        """Choose one of a card's `options`. The first guess stands, so it is safe to retry."""
        given = serializers.CardGuessSerializer().run_validation(request.data)
        return self.reply(rounds.guess_year(draw_id=pk, volunteer=person(request), **given))


class Joker(Playing):
    @extend_schema(request=None, responses=serializers.CardMoveSerializer, tags=TAGS)
    def post(self, request: Request, pk: int) -> Response:
        """Strike out two wrong years."""
        return self.reply(rounds.play_joker(draw_id=pk, volunteer=person(request)))


class Daily(Playing):
    @extend_schema(request=None, responses=serializers.DailyAttemptSerializer, tags=TAGS)
    def post(self, request: Request) -> Response:
        """Today's challenge and your guesses so far. Without `cards`, there is none today."""
        daily.deal_today()
        return Response(serializers.DailyAttemptSerializer(daily.attempt_of(request.user)).data)


class GuessDaily(Playing):
    @extend_schema(
        request=serializers.DailyGuessSerializer,
        responses=serializers.DailyAttemptSerializer,
        tags=TAGS,
    )
    def post(self, request: Request) -> Response:
        """Choose one of a card's `options`. The first guess stands, so it is safe to retry."""
        given = serializers.DailyGuessSerializer().run_validation(request.data)
        daily.guess_daily(volunteer=person(request), **given)
        return Response(serializers.DailyAttemptSerializer(daily.attempt_of(request.user)).data)


class Curating(APIView):
    permission_classes = [MayCurate]

    def deck(self, pk: int) -> Deck:
        return get_object_or_404(building.curated_decks(person(self.request)), pk=pk)


class CuratedDecks(Curating):
    @extend_schema(
        responses=serializers.DeckSerializer(many=True), operation_id="curated_decks", tags=TAGS
    )
    def get(self, request: Request) -> Response:
        decks = building.curated_decks(person(request))
        return Response(serializers.DeckSerializer(decks, many=True).data)

    @extend_schema(
        request=serializers.DeckBuildSerializer,
        responses={201: serializers.DeckSerializer},
        tags=TAGS,
    )
    def post(self, request: Request) -> Response:
        """Build a deck from a collection's dated items, or add to it."""
        given = serializers.DeckBuildSerializer().run_validation(request.data)
        curated = Collection.objects.curated_by(request.user)
        given["collection"] = get_object_or_404(curated, slug=given["collection"])
        built = building.build_deck(by=person(request), **given)
        return Response(serializers.DeckSerializer(self.deck(built.pk)).data, status=201)


class CuratedDeck(Curating):
    @extend_schema(responses=serializers.DeckDetailSerializer, tags=TAGS)
    def get(self, request: Request, pk: int) -> Response:
        deck = self.deck(pk)
        found = {"deck": deck, "cards": building.curated_cards(deck, person(request))}
        return Response(serializers.DeckDetailSerializer(found | building.outcomes(deck)).data)

    @extend_schema(responses={204: None}, tags=TAGS)
    def delete(self, request: Request, pk: int) -> Response:
        building.delete_deck(deck=self.deck(pk), by=person(request))
        return Response(status=204)


class CuratedCard(Curating):
    @extend_schema(responses={204: None}, tags=TAGS)
    def delete(self, request: Request, pk: int) -> Response:
        card = get_object_or_404(Card, pk=pk, deck__in=Deck.objects.curated_by(request.user))
        building.remove_card(card=card, by=person(request))
        return Response(status=204)


class Import(Curating):
    parser_classes = [MultiPartParser]

    @extend_schema(
        request=serializers.DeckFileSerializer,
        responses=serializers.DeckImportSerializer,
        tags=TAGS,
    )
    def post(self, request: Request) -> Response:
        """Import decks from a spreadsheet. Rows in `problems` were left out."""
        given = serializers.DeckFileSerializer().run_validation(request.data)
        return Response(import_decks(upload=given["file"], by=person(request))._asdict())


urlpatterns = [
    path("daily/", Daily.as_view()),
    path("daily/guess/", GuessDaily.as_view()),
    path("decks/", Decks.as_view()),
    path("decks/interests/", Interest.as_view()),
    path("decks/<int:pk>/rounds/", Start.as_view()),
    path("decks/draws/<int:pk>/guess/", Guess.as_view()),
    path("decks/draws/<int:pk>/joker/", Joker.as_view()),
    path("decks/curated/", CuratedDecks.as_view()),
    path("decks/curated/import/", Import.as_view()),
    path("decks/curated/<int:pk>/", CuratedDeck.as_view()),
    path("decks/curated/cards/<int:pk>/", CuratedCard.as_view()),
]
