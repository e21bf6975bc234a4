from playwright.sync_api import expect

YEARS = {f"Tunnel {letter}": 1860 + 9 * n for n, letter in enumerate("ABCDEF")}


def test_an_imported_deck_is_played_on_a_phone_until_it_qualifies(
    live_server, open_page, accessible, archivist, client
):
    desk = open_page(live_server.url)
    client.force_login(archivist)
    cookie = {"name": "sessionid", "value": client.cookies["sessionid"].value}
    desk.context.add_cookies([{**cookie, "url": live_server.url}])
    desk.goto("/studio/decks/")
    rows = [
        f"{t},{title},Opened in {y}.,{y}" for t in ("Rail", "Alps") for title, y in YEARS.items()
    ]
    content = "\n".join(["topic,title,story,year", *rows]).encode()
    desk.get_by_label("Spreadsheet").set_input_files(
        {"name": "cards.csv", "mimeType": "text/csv", "buffer": content}
    )
    desk.get_by_role("button", name="Import").click()
    expect(desk.get_by_role("status")).to_contain_text("Imported 12 cards")
    accessible(desk)

    page = open_page(live_server.url, "phone", reduced_motion="reduce")
    page.goto("/cards/")
    page.get_by_role("button", name="Rail").tap()
    expect(page.locator(".decks h2")).to_have_text(["Rail", "Alps"])
    page.get_by_role("button", name="Play").first.tap()

    def year():
        return str(YEARS[page.locator(".story h2").inner_text()])

    expect(page.locator(".story p")).to_have_text("Opened in ····.")
    page.get_by_role("button", name="Joker").tap()
    expect(page.locator(".years button:enabled")).to_have_count(2)
    accessible(page)
    page.locator(".years button:enabled").filter(has_not_text=year()).tap()
    expect(page.locator("#verdict")).to_have_text(f"It was {year()}.")
    page.go_back()  # Now that they know, they would like to try again.
    expect(page.locator(".years button:enabled")).to_have_count(0)
    for _card in range(5):
        page.get_by_role("link", name="Next card").tap()
        expect(page.locator("#verdict")).to_have_text("Which year?")
        page.get_by_role("button", name=year()).tap()
        expect(page.locator("#verdict")).to_contain_text("+5")
    page.get_by_role("link", name="See how you did").tap()
    expect(page.get_by_role("heading", level=1)).to_have_text("You have qualified!")
    expect(page.get_by_role("img", name="4 of 5 stars")).to_be_visible()
    accessible(page)
