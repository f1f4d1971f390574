import pytest

from .conftest import TOKEN, connect, until


@pytest.fixture
def server(serve):
    return serve(TOKEN)


@pytest.fixture
def customer(server):
    with connect(server.url) as client:
        yield client


def test_a_customer_talks_under_an_id_from_the_server_and_sees_no_staff_data(server, customer):
    id, other = (customer.post("/conversations").json()["id"] for _ in range(2))
    turn = customer.post(f"/conversations/{id}/messages", json={"text": "An inn in the north"}).json()

    assert len(id) == 32
    assert turn.keys() == {"number", "time", "text", "response", "booking", "handoff"}
    assert customer.get(f"/conversations/{id}").json() == {"turns": [turn]}
    assert customer.get(f"/conversations/{other}").json() == {"turns": []}
    assert server.turns(id)[0]["state"] == {"inn": {"area": "north"}}
    viewer = {"staff": False, "topics": ["inns on the coast"], "most_characters": 4000, "slots": {}}
    assert customer.get("/viewer").json() == viewer
    assert list(server.client.get("/viewer").json()["slots"]["inn"]) == [
        "name",
        "area",
        "parking",
        "price",
        "time",
        "customer",
    ]


def test_a_customer_cannot_tell_a_conversation_of_staffs_from_none(server, customer):
    server.say("taken", "An inn in the north", key="k")
    answers = {
        (response.status_code, response.text)
        for id in ("taken", "free")
        for response in (
            customer.get(f"/conversations/{id}"),
            customer.delete(f"/conversations/{id}"),
            customer.post(f"/conversations/{id}/messages", json={"text": "hi"}, headers={"Idempotency-Key": "k"}),
        )
    }
    assert [status for status, _ in answers] == [401]
    assert len(server.turns("taken")) == 1


def test_a_customer_may_delete_their_conversation_and_then_loses_the_id(customer):
    id = customer.post("/conversations").json()["id"]
    assert customer.delete(f"/conversations/{id}").status_code == 204
    assert customer.post(f"/conversations/{id}/messages", json={"text": "hello"}).status_code == 401


def operations(server, id):
    paths = server.client.get("/openapi.json").json()["paths"]
    return {
        operation["operationId"]: (method, path.format(id=id, number=1))
        for path, methods in paths.items()
        for method, operation in methods.items()
    }


def test_only_these_routes_are_open_to_customers_and_none_to_a_wrong_token(server, customer):
    id = customer.post("/conversations").json()["id"]
    routes = operations(server, id)
    with connect(server.url, "not-the-token-at-all") as stranger:
        assert {stranger.request(*route).status_code for route in routes.values()} == {401}
    routes["delete_conversation"] = routes.pop("delete_conversation")
    assert {name for name, route in routes.items() if customer.request(*route).status_code != 401} == {
        "start_conversation",
        "send_message",
        "read_conversation",
        "delete_conversation",
        "viewer",
        "health",
    }


def test_a_server_can_be_closed_to_customers(serve, customer):
    id = customer.post("/conversations").json()["id"]
    closed = serve(TOKEN, customers=False)
    with connect(closed.url) as client:
        routes = operations(closed, id).items()
        assert {name for name, route in routes if client.request(*route).status_code != 401} == {"viewer", "health"}
    assert closed.say(id, "hello")["number"] == 1


def test_only_staff_are_told_which_file_is_broken(server, customer):
    (server.folder / "inns.csv").write_text("something,else\n1,2\n")
    until(lambda: "inns.csv" in server.client.get("/health").text)
    health = customer.get("/health")
    assert health.json()["status"] == "degraded"
    assert "inns.csv" not in health.text


def test_without_a_token_other_sites_pages_are_refused(serve):
    server = serve()
    statuses = {
        ("localhost:8000", None): 201,
        ("[::1]:8000", "http://[::1]:8000"): 201,
        ("127.0.0.1", "http://127.0.0.1"): 201,
        ("localhost:8000", "https://shop.example"): 403,
        ("localhost:8000", "http://localhost:3000"): 403,
        ("localhost:8000", "null"): 403,
        ("shop.example:8000", "http://shop.example:8000"): 403,
        ("127.0.0.1.shop.example", None): 403,
    }
    for (host, origin), status in statuses.items():
        headers = {"Host": host} | ({"Origin": origin} if origin else {})
        assert server.client.post("/conversations", headers=headers).status_code == status, headers


def test_behind_a_proxy_the_server_needs_a_token(serve, customer):
    passed_on = {"X-Forwarded-For": "127.0.0.1"}
    assert serve().client.get("/export", headers=passed_on).status_code == 403
    assert customer.post("/conversations", headers=passed_on).status_code == 201


def test_with_a_token_the_server_answers_under_any_name(customer):
    assert customer.post("/conversations", headers={"Host": "shop.example"}).status_code == 201
