from .generated import send_generated


def test_requests_generated_from_the_spec_give_no_500(server):
    statuses = send_generated(server.url, examples=8)
    paths = server.client.get("/openapi.json").json()["paths"]
    routes = {operation["operationId"] for methods in paths.values() for operation in methods.values()}

    assert [each for each in statuses if each[1] >= 500] == []
    assert {route for route, status in statuses if status < 300} == routes
    assert statuses["send_message", 422]
