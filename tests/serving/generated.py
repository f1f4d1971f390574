"""Sends a server requests generated from its own OpenAPI spec. The test and the benchmark differ only in how many."""

from collections import Counter

import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st


def send_generated(url, examples, random_seed=0):
    """Up to `examples` valid and as many invalid requests a route. Counts the answers by route and status."""
    statuses = Counter()
    with requests.Session() as session:
        session.trust_env = False
        slots = session.get(f"{url}/viewer").json()["slots"]
        schema = schemathesis.openapi.from_dict(session.get(f"{url}/openapi.json").json())
        for operation in (each.ok() for each in schema.get_all_operations()):
            name = operation.definition.raw["operationId"]
            takes_input = {"parameters", "requestBody"} & operation.definition.raw.keys()
            for mode in schemathesis.GenerationMode if takes_input else [schemathesis.GenerationMode.POSITIVE]:
                for case in _draw(operation.as_strategy(mode), slots, examples, random_seed):
                    if (case.path_parameters or {}).get("id") == "known":
                        session.post(f"{url}/conversations/known/messages", json={"text": "hello"}).raise_for_status()
                    statuses[name, case.call(url, session=session, allow_redirects=False).status_code] += 1
    return statuses


def _draw(strategy, slots, examples, random_seed):
    """Random ids and slots would all be unknown, so half of the requests get real ones and keep their other values."""
    cases = []
    domain, names = next(iter(slots.items()))

    @seed(random_seed)
    @settings(
        max_examples=examples,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(strategy, st.sampled_from(list(names)), st.text())
    def collect(case, slot, value):
        if len(cases) % 2 and case.path_parameters:
            case.path_parameters = {"id": "known", "number": 1}
            if isinstance(case.body, dict) and isinstance(case.body.get("state"), dict):
                case.body = {"state": {domain: {slot: value}}}
        cases.append(case)

    collect()
    return cases
