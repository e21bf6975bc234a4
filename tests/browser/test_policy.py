def test_the_api_page_works_under_the_policy(live_server, open_page):
    page = open_page(live_server.url)
    page.goto("/api/v1/")
    page.get_by_role("button", name="Authorize").first.click(timeout=60_000)
    assert "Authorization" in page.locator(".modal-ux").inner_text()
