"""schemathesis calls every operation of the API as an admin, and none may fail with a 5xx.

For a longer run, set FUZZ_EXAMPLES (for each operation) and FUZZ_SEED.
"""

import os
import re

import hypothesis
import schemathesis
from drf_spectacular.generators import SchemaGenerator
from schemathesis import GenerationMode

from citystories.accounts.keys import issue_key
from tests.permissions.addresses import address_of
from tests.permissions.conftest import people  # noqa: F401
from tests.permissions.shelves import make_shelf, personal_secrets

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "2"))
SEED = int(os.environ.get("FUZZ_SEED", "1"))
ANY_OTHER = {">": 1}  # For a parameter that the shelf has nothing for.
FETCHING = "/api/v1/harvests/"  # It is given an address to visit.


def how_final(operation):
    """What removes things comes after what uses them."""
    ends = ("erasure/", "me/token/", "close/", "finish/")
    return operation.path.endswith(ends), ["get", "post", "put", "patch", "delete"].index(
        operation.method
    )


def test_no_call_ends_in_a_server_error(live_server, people, make_user, settings):  # noqa: F811
    settings.PEOPLE_PER_ADDRESS = 10**6
    values = make_shelf(people, is_private=False).values | personal_secrets(make_user("holder"))
    schema = schemathesis.openapi.from_dict(SchemaGenerator().get_schema(public=True))
    operations = sorted((found.ok() for found in schema.get_all_operations()), key=how_final)
    statuses, faults = [], {}

    for operation in (each for each in operations if not each.path.startswith(FETCHING)):
        route = re.sub(r"\{(\w+)\}", r"<\1>", operation.path[1:]).replace("<id>", "<pk>")
        pattern = re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", operation.path)
        real = re.match(pattern, address_of(route, ANY_OTHER | values)).groupdict()
        who = people["invited" if re.search("offers/|rounds/|pairs/", route) else "admin"]
        headers = {"Authorization": f"Token {issue_key(kind='api', user=who)}"}
        modes = [GenerationMode.POSITIVE, GenerationMode.NEGATIVE]
        has_input = bool(operation.body or operation.query)
        cases = [
            operation.as_strategy(mode, path_parameters=real) for mode in modes[: 1 + has_input]
        ]

        @hypothesis.seed(SEED)
        @hypothesis.settings(
            max_examples=EXAMPLES if has_input else 1,
            derandomize=False,
            database=None,
            phases=[hypothesis.Phase.generate],
            suppress_health_check=list(hypothesis.HealthCheck),
        )
        @hypothesis.given(case=hypothesis.strategies.one_of(cases))
        def call(case, headers):
            reply = case.call(base_url=live_server.url, headers=headers, allow_redirects=False)
            statuses.append(reply.status_code)
            if reply.status_code >= 500:
                faults[case.operation.label] = ascii([case.query, case.body])[:400]

        call(headers=headers)

    assert not faults
    assert sum(status < 300 for status in statuses) > len(statuses) / 4, "Most were turned away."
