import pytest

from examsmith.web.shell.pages import WEB


@pytest.mark.parametrize(
    ("name", "kind"), [("page.js", "text/javascript"), ("parts.css", "text/css"), ("mark.svg", "image/svg+xml")]
)
def test_a_file_comes_with_its_type_and_is_not_sent_again_while_it_is_the_same(site, name, kind):
    browser, path = site.stranger(), f"/static/shell/{name}"
    first = browser.get(path)
    assert first.content == (WEB / "shell" / "static" / name).read_bytes()
    assert (first.headers["content-type"].partition(";")[0], first.headers["cache-control"]) == (kind, "no-cache")
    # A proxy that compresses makes the tag weak.
    again = browser.get(path, headers={"If-None-Match": f"W/{first.headers['etag']}"})
    assert (again.status_code, again.content) == (304, b"")
    assert browser.get(path, headers={"If-None-Match": '"older"'}).content == first.content


def test_every_file_in_a_static_folder_is_served(site):
    browser = site.stranger()
    for file in WEB.glob("*/static/*"):
        assert browser.head(f"/static/{file.parent.parent.name}/{file.name}").status_code == 200, file
    assert browser.get("/static/shell/missing.js").status_code == 404
