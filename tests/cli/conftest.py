import json

import pytest

from rarelab.cli import main
from tests.tables import claims


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "claims.csv"
    claims().to_csv(path, index=False)
    return path


@pytest.fixture
def run(capsys):
    """Run a command that must succeed, and return what it printed, parsed if it is JSON."""

    def succeed(*words):
        status = main([str(word) for word in words])
        printed = capsys.readouterr()
        assert status == 0, printed.err
        return json.loads(printed.out) if "--json" in words else printed.out

    return succeed


@pytest.fixture
def refuse(capsys):
    """Run a command that must fail, and return its one message."""

    def fail(*words):
        assert main([str(word) for word in words]) != 0
        printed = capsys.readouterr()
        assert (printed.out, printed.err.count("\n")) == ("", 1)
        return printed.err

    return fail
