from crowd.campaigns.models import Campaign

THESIS = [
    ((0.6, 0.1, 0.3), "loop", "You care most about accuracy. The model learns what only"),
    ((1, 1, 1), "switching", "All three matter to you alike."),
    ((0.5, 0.4, 0.1), "joint", "The drawback: Every result waits for a volunteer."),
    ((0.5, 0.4, 0.1), "joint", "You care most about accuracy. People and model catch each"),
]


def test_the_three_choices_of_the_thesis_are_recommended_with_a_reason(make_town):
    town = make_town(4, 0)
    for (accuracy, effort, time), expected, words in THESIS:
        advice = town.call("get", "hybrid", accuracy=accuracy, effort=effort, time=time)
        assert (advice["hybrid"], advice["recommended"]) == ("joint", expected)
        assert words in advice["reason"]


def test_the_wizard_recommends_the_default_and_follows_the_sliders(make_town, client, archivist):
    make_town(4, 0, start=False)
    client.force_login(archivist)
    base = "/studio/campaigns/town/"
    assert "Recommended: Joint prediction." in client.get(f"{base}start/").text
    advice = client.get(f"{base}hybrid/advice/?accuracy=0&effort=2&time=9").text
    assert 'value="switching" class="other" checked' in advice
    assert client.post(f"{base}hybrid/", {"hybrid": "loop"}).url.endswith("/side-questions/")
    assert Campaign.objects.get().game.hybrid == "loop"
    assert "must be one of" in client.post(f"{base}hybrid/", {"hybrid": "x"}, follow=True).text


def test_bad_input_is_refused_and_changes_nothing(make_town):
    town = make_town(4, 0)
    town.call("get", "hybrid", 400, accuracy="nan")
    town.call("get", "hybrid", 400, time=-1)
    town.call("put", "hybrid", 400, hybrid="magic")
    town.call("put", "transparency", 400, shown="all")
    assert "Confidence switching" in str(town.call("put", "switching", 400, t=0.8))
    assert "Human in the loop" in str(town.call("post", "side-questions", 400, sams=True))
    assert town.campaign.revision == 1
    town.call("put", "hybrid", hybrid="switching")
    for point in ({"t": 1.5}, {"t": "nan"}, {"t": 0.7, "v": 4}, {"t": 0.7, "a": 0}):
        town.call("put", "switching", 400, **point)
