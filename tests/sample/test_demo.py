from django.core.management import call_command

from citystories.accounts.models import User
from citystories.archive.models import Collection
from crowd.campaigns.models import Campaign


def test_the_sample_is_playable_and_one_click_removes_it_for_good(
    client, archivist, player, settings, django_capture_on_commit_callbacks
):
    call_command("demo")
    call_command("demo")
    campaign = Campaign.objects.get(slug="sample")
    assert (campaign.is_running, campaign.questions.count()) == (True, 60)
    assert campaign.questions.filter(state="settled").exists()
    names = {answer.participation.volunteer.username for answer in campaign.answers.all()}
    assert len(names) > 1
    assert all(name.startswith("Simulated") for name in names)
    newcomer = player(campaign)
    assert newcomer.offer()
    for game in "year", "location", "tags", "validator":
        newcomer.campaign = Campaign.objects.get(game_name=game)
        assert newcomer.offer(), game

    assert newcomer.client.delete("/api/v1/sample/").status_code == 403
    client.force_login(archivist)
    with django_capture_on_commit_callbacks(execute=True):
        client.post("/sample/remove/")
    call_command("demo", "--once")
    assert not Collection.objects.exists()
    assert not User.objects.filter(is_simulated=True).exists()
    assert not list(settings.MEDIA_ROOT.rglob("*.jpg"))
