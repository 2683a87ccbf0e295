"""Whatever a joined phone sends, the answer is a success or a worded refusal. FUZZ_SCALE=20 goes further."""

import json
import os
import re
from random import Random
from typing import get_args
from urllib.parse import quote

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from companion.games.shelf import GAME_IDS
from web.commands import Command, ShutDown
from web.limits import Allowance, Rate

SCALE = int(os.environ.get("FUZZ_SCALE", "1"))
fuzzed = settings(
    max_examples=150 * SCALE,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)

texts = st.text(st.characters(), max_size=12) | st.sampled_from(
    [*GAME_IDS, "level", "deck", "classic", "..", "\0", "{name}", "%s", "'; --", "\ud800", "²", "9" * 30]
)
scalars = st.none() | st.booleans() | st.integers(-1, 7) | st.integers() | st.floats() | texts
values = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=4) | st.dictionaries(texts, inner, max_size=3)
)


@pytest.fixture(autouse=True)
def _no_rate_limits(app):
    for name in ("requests", "commands", "wrong_codes", "asks"):
        setattr(app.extensions["site"], name, Allowance(Rate(burst=10**9, per_s=0)))


def check(response):
    assert response.status_code != 500, (
        response.request.url,
        response.request.environ["wsgi.input"].getvalue(),
    )
    if response.status_code >= 400:
        assert response.json["error"]
    return response


def test_any_path_and_query(rig, app, joined):
    match = rig.start("bubble-bomb", 2)
    rules = [
        rule.rule for rule in app.url_map.iter_rules() if "GET" in rule.methods and rule.rule != "/api/events"
    ]
    parts = st.sampled_from([match, "json", "csv", "0", "1"]) | texts
    queries = st.dictionaries(st.sampled_from(["lang", "offset", "after", "instead_of", "match"]), parts)

    def escaped(text):
        return quote(text.encode(errors="surrogatepass"), safe="")

    @fuzzed
    @given(st.sampled_from(rules), queries, st.data())
    def ask(rule, query, data):
        path = re.sub(r"<.*?>", lambda _: escaped(data.draw(parts)), rule)
        check(
            joined.get(path, query_string="&".join(f"{name}={escaped(text)}" for name, text in query.items()))
        )

    ask()


def test_any_body(joined):
    deep = st.sampled_from([b"[" * 30_000, b'{"options":' * 5000, b'{"x":' + b"[" * 30_000])
    bodies = st.binary(max_size=40) | deep | values.map(lambda value: json.dumps(value).encode())

    @fuzzed
    @given(st.sampled_from(["join", "asks", "asks/x", "commands", "kit", "import"]), bodies)
    def send(route, body):
        check(joined.post(f"/api/{route}", data=body, content_type="application/json"))

    send()


def test_any_command_with_one_field_gone_wrong(rig, joined):
    rig.start("bubble-bomb", 2)
    commands = [command for command in get_args(Command) if command is not ShutDown]

    @fuzzed
    @given(st.sampled_from(commands), st.integers(0, 9), values)
    def send(command, which, wrong):
        state = joined.get("/api/state").json
        fitting = {
            "match": state["match"], "replaces": state["match"], "head": (state["play"] or {}).get("head", 0),
            "game": "bubble-bomb", "players": ["", ""], "seat": 1, "seats": 2, "points": 1, "seq": 1,
            "id": "mia", "name": "Mia", "volume": 50, "language": "de", "prompt": "x", "action": "x",
            "form": "x",
        }  # fmt: skip
        names = command.__struct_fields__
        fields = {name: fitting[name] for name in names if name in fitting}
        fields |= dict.fromkeys(names[which : which + 1], wrong)
        body = json.dumps({"do": command.__struct_config__.tag, **fields})
        check(joined.post("/api/commands", data=body, content_type="application/json"))

    send()
    assert joined.get("/healthz").status_code == 200


@pytest.mark.parametrize("game", GAME_IDS)
def test_any_tapping_through_the_forms_on_offer(rig, joined, game):
    random = Random(1)
    match = rig.start(game, 4)
    entered = 0
    for _ in range(60 * SCALE):
        play = joined.get("/api/state").json["play"]
        standing = [
            line["seq"] for line in check(joined.get(f"/api/matches/{match}")).json["lines"] if line["stands"]
        ]
        earlier = random.choice(standing[-6:]) if standing and random.random() < 0.25 else None
        forms = check(joined.get("/api/forms", query_string={"instead_of": earlier})).json
        seen = {"match": match, "head": play["head"]}
        prompts = [prompt for prompt in play["prompts"] if prompt["actions"]]
        if prompts and random.random() < 0.3:
            prompt = random.choice(prompts)
            form = random.choice(prompt["actions"])
            command = {
                "do": "answer",
                "prompt": prompt["id"],
                "action": form["id"],
                "picks": picks(form, random),
            }
        elif earlier and random.random() < 0.3:
            command = {"do": "strike-out", "seq": earlier, **seen}
        elif forms and random.random() < 0.95:
            form = random.choice(forms)
            command = {"do": "enter", "form": form["id"], "picks": picks(form, random), "instead_of": earlier}
            command |= {"let_stand": random.random() < 0.5, **seen}
        else:
            command = {"do": "undo", **seen}
        response = check(joined.post("/api/commands", json=command))
        entered += response.status_code == 200
        if response.status_code != 200:
            assert joined.get("/api/state").json["play"]["head"] == play["head"]
    assert entered > 5


def picks(form, random):
    def some(field):
        offered = [choice["value"] for choice in field["choices"]]
        count = random.randint(field["least"], max(field["least"], min(field["most"], 3)))
        if field["repeats"] and offered:
            return random.choices(offered, k=count)
        return random.sample(offered, min(count, len(offered)))

    return {field["name"]: some(field) for field in form["fields"]}
