"""The scenes of pages' forms. What a scene gives is added to the request's body."""

from benchmarks.sweep import scenes
from benchmarks.sweep.calls import STUDIO
from benchmarks.sweep.scenes import PASSWORD, scene, table
from citystories.accounts.models import User
from citystories.knowledge.models import Mention
from crowd.campaigns.lifecycle import sketch_campaign
from crowd.studio.forms import CampaignForm

# These forms need what their calls in the API do.
scene("POST account/email/", "POST me/data/", "POST sign-in/")(scenes.with_a_password)
scene("POST account/", "POST password/<pk>/<token>/")(scenes.with_a_password)
scene("POST sign-up/")(lambda stage: {"password": PASSWORD})
scene("POST forgotten-password/")(scenes.with_a_confirmed_address)
scene("POST class/", "POST class/<code>/")(scenes.with_a_class_code)
scene("POST daily/")(scenes.with_a_challenge)
scene("POST site/jobs/<pk>/retry/")(scenes.after_a_failure)
scene("POST cards/<pk>/")(scenes.with_a_card)
scene("POST studio/decks/")(scenes.with_a_table_of_cards)
scene("POST give/")(scenes.with_a_gift)
scene("POST items/<pk>/ask/")(scenes.with_an_item_to_explain)
scene("POST import/<pk>/pair/")(scenes.with_a_file_that_lacks_a_row)
scene(f"POST {STUDIO}check/")(scenes.in_an_audit)
scene(f"POST {STUDIO}hybrid/switching/")(scenes.while_switching)
scene("POST campaigns/<slug>/comparisons/")(scenes.in_the_loop)
scene("POST campaigns/<slug>/companion/")(scenes.with_side_questions)


@scene("POST studio/new/", f"POST {STUDIO}settings/")
def as_the_form_shows(stage):
    campaign = stage.campaign
    if game := stage.body.get("game"):
        stage.query = {"collection": campaign.collection.slug, "game": game}
        campaign = sketch_campaign(collection=campaign.collection, game_name=game)
    form = CampaignForm(None, campaign=campaign)
    rows = getattr(form.own, "categories", None)
    parts = [form, form.own, *([rows.management_form, *rows] if rows else [])]
    shown = {field.html_name: field.value() for part in parts for field in part}
    if added := stage.body.get("category"):
        shown |= {f"category-{len(rows)}-name": added, "category-TOTAL_FORMS": len(rows) + 1}
    return {name: value for name, value in shown.items() if value is not None} | stage.body


@scene(f"POST {STUDIO}hybrid/side-questions/")
def with_side_questions_and_a_nomination(stage):
    if "nomination" in stage.body:
        return scenes.with_a_nomination(stage)
    if "remove" in stage.body:
        return {"remove": scenes.with_side_questions(stage)["key"]}
    return {"question": scenes.in_the_loop(stage)["text"]}


@scene("POST collections/<slug>/linking/correct/", "GET collections/<slug>/linking/correct/")
def about_the_commonest_name(stage):
    stage.query = {"text": Mention.objects.filter(entity=stage.values["/entities/<pk>"])[0].text}
    return stage.query


@scene(f"GET {STUDIO}review/why/")
def about_a_question(stage):
    return {"question": stage.values["<question>"]}


@scene("POST collections/<slug>/linking/")
def with_a_table_of_names(stage):
    return {"file": table("name\n" + "".join(f"Mill {n}\n" for n in range(100)))}


@scene("POST setup/<secret>/")
def before_the_first_admin(stage):
    User.objects.filter(role="admin").update(role="archivist")
    return {"password": PASSWORD}
