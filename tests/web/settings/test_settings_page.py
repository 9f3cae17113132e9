from dataclasses import replace

import pytest

from examsmith.service.workspace import open_workspace
from examsmith.settings import load_settings, with_saved
from tests.support.generating import generate
from tests.support.postgres import PASSWORD
from tests.support.provider import KEY, Reply, ScriptedProvider
from tests.support.web import PAGE, TOKEN, Site
from tests.support.writer import SoundModel

READY = {"ready": True}


def choose(site, server, **changes):
    fields = {"provider": "openai", "name": "small", "place": server.url, "key": KEY} | changes
    return site.teacher.post("/_ui/settings/model", data=fields)


def in_use(site):
    return replace(site.workspace).settings


def test_choosing_no_model_is_a_choice(site):
    assert not replace(site.workspace).has_chosen
    answer = site.teacher.post("/_ui/settings/model", data={"provider": "builtin", "first": "True"})
    assert (answer.json(), replace(site.workspace).has_chosen) == ({"location": "/new"}, True)


@pytest.mark.parametrize("provider", ["openai", "anthropic", "dashscope", "ollama"])
def test_a_model_is_tested_and_remembered_and_its_key_is_never_shown(site, provider):
    with ScriptedProvider(READY) as server:
        assert choose(site, server, provider=provider, name=" small ", key=f" {KEY}\n").status_code == 200
        assert site.teacher.post("/_ui/settings/trial").json() == {"message": f"{provider}:small answered."}
    assert [KEY in str(request.headers) for request in server.requests] == [True, True]
    for path, name in (("/settings", f"{provider}:small"), ("/welcome", 'value="small"')):
        page = site.teacher.get(path, headers=PAGE).text
        assert (name in page, "A key is saved" in page, KEY[-8:] in page) == (True, True, False)


def test_commands_use_what_the_page_saved_unless_a_flag_says_otherwise(site):
    with ScriptedProvider([READY, SoundModel()]) as server:
        choose(site, server)
        writers = [generate("-n", 1, *flags).json["questions"][0]["writer"] for flags in ([], ["--model", "builtin"])]
    assert writers == ["openai:small", "builtin"]


@pytest.mark.parametrize(
    ("reply", "field"),
    [
        (Reply(status=401, error=f"Incorrect API key: {KEY}"), "key"),
        (Reply(status=404, error="No such model"), "name"),
        (Reply("I would rather chat."), None),
    ],
)
def test_a_model_that_fails_its_test_is_not_saved(site, reply, field):
    with ScriptedProvider(reply) as server:
        response = choose(site, server)
    assert (response.status_code, response.json().get("field")) == (422, field)
    assert KEY not in response.text
    assert "OPENAI_" not in response.text
    assert (in_use(site).model, in_use(site).openai_api_key) == ("builtin", None)


@pytest.mark.parametrize(
    ("changes", "field"),
    [
        ({"provider": "other"}, "provider"),
        ({"name": " "}, "name"),
        ({"key": "sk-１２ 3"}, "key"),
        ({"provider": "anthropic", "key": ""}, "key"),
        ({"place": "file:///notes"}, "place"),
        ({"provider": "bedrock", "place": "x.example/"}, "place"),
    ],
)
def test_a_bad_field_is_named_before_anything_is_sent(site, changes, field):
    with ScriptedProvider(READY) as server:
        response = choose(site, server, **changes)
    assert (response.status_code, response.json()["field"], server.requests) == (422, field, [])


def test_a_saved_key_is_kept_for_its_address_and_goes_to_no_other(site):
    with ScriptedProvider(READY) as server, ScriptedProvider(READY) as other:
        choose(site, server)
        assert choose(site, server, name="large", key="").status_code == 200
        assert choose(site, other, key="").json()["field"] == "key"
    assert (KEY in str(server.requests[1].headers), other.requests, in_use(site).model) == (True, [], "openai:large")


def test_a_key_from_the_environment_goes_to_no_address_from_the_page():
    with open_workspace(load_settings(token=TOKEN, openai_api_key=KEY)) as workspace, ScriptedProvider(READY) as server:
        response = choose(Site(workspace), server, key="another")
    assert (response.json()["field"], server.requests) == ("place", [])


def test_forgetting_a_key_turns_its_model_off(site):
    with ScriptedProvider(READY) as server:
        choose(site, server)
    site.teacher.post("/_ui/settings/forget", data={"provider": "openai"})
    assert (in_use(site).model, in_use(site).openai_api_key) == ("builtin", None)


def test_the_page_cannot_overrule_a_variable():
    with open_workspace(load_settings(token=TOKEN, model="builtin")) as workspace:
        teacher = Site(workspace).teacher
        assert teacher.post("/_ui/settings/model", data={"provider": "builtin"}).status_code == 409
        assert "Who writes the questions?" not in teacher.get("/settings").text


def test_a_saved_aws_key_does_not_displace_credentials_from_the_environment():
    saved = {"aws_bearer_token_bedrock": KEY, "aws_region": "eu-west-1", "from_a_later_release": "1"}
    settings = with_saved(load_settings(aws_profile="school"), saved)
    assert (settings.aws_bearer_token_bedrock, settings.aws_region) == (None, "eu-west-1")


def test_the_page_says_where_the_data_is_and_shows_no_password(site):
    page = site.teacher.get("/settings").text
    assert site.workspace.database.name in page
    assert PASSWORD not in page
