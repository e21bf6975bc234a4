from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from citystories.accounts.permissions import person, requires
from citystories.archive.models import Item
from citystories.curation.current import current
from crowd.explanations.asking import ask_question
from crowd.games.explain.values import LIMITS


@requires("keep_account")
def ask(request: HttpRequest, pk: int) -> HttpResponse:
    item = get_object_or_404(Item.objects.visible_to(request.user), pk=pk)
    text, problems = request.POST.get("question", ""), []
    if request.method == "POST":
        try:
            ask_question(item=item, by=person(request), text=text)
            messages.success(request, _("Thank you. Volunteers will get your question."))
            return redirect(item)
        except ValidationError as error:
            problems = error.messages
    context = {"item": item, "now": current(item), "text": text, "problems": problems}
    return render(request, "explanations/ask.html", {**context, "limits": LIMITS["question"]})
