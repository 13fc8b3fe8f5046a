import pytest
import spacy
from helpers import FOUR
from hypothesis import settings

import spacy_mwe

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def nlp():
    return spacy_mwe.load()


@pytest.fixture(scope="session")
def host():
    """The four components on en_core_web_sm."""
    pytest.importorskip("en_core_web_sm")
    host = spacy.load("en_core_web_sm")
    for name in FOUR:
        host.add_pipe(name)
    return host


@pytest.fixture(params=["nlp", "host"])
def either(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def tagging():
    """A fresh pipeline that only tags."""
    return spacy_mwe.load(exclude=FOUR)
