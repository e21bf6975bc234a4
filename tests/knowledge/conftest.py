from tests.knowledge.services import dbpedia, linked  # noqa: F401
