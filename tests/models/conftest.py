from tests.models.hub import hub  # noqa: F401
