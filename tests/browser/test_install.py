"""Installed outside the checkout, ``rarelab`` opens the dashboard."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.browser import driver
from tests.tables import claims

SHIPPED = ["app.py", "pages", "core", ".streamlit", "pyproject.toml", "README.md"]


def call(*command, cwd=None):
    subprocess.run([str(word) for word in command], cwd=cwd, check=True, capture_output=True)


def wheel(source):
    call(sys.executable, "-m", "build", "--wheel", "--no-isolation", cwd=source)
    return next((source / "dist").glob("*.whl"))


def git_url(source):
    if shutil.which("git") is None:
        pytest.skip("installing from a git URL needs git")
    call("git", "init", cwd=source)
    call("git", "add", ".", cwd=source)
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    call("git", *author, "commit", "-m", "Snapshot", cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_installed_copy_opens_a_file(visit, tmp_path, package):
    source, environment = tmp_path / "source", tmp_path / "environment"
    source.mkdir()
    for name in SHIPPED:
        copy = shutil.copytree if (driver.ROOT / name).is_dir() else shutil.copy
        copy(driver.ROOT / name, source / name)
    # The new environment borrows this one's libraries. The checkout itself is not among them,
    # because the path file of an editable install is only read in an environment's own folder.
    venv.create(environment)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": environment}))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    offline = ["--no-deps", "--no-build-isolation", "--no-index", "--ignore-installed"]
    call(environment / "bin/python", "-m", "pip", "install", *offline, package(source))
    shutil.rmtree(source)
    assert {path.name.split("-")[0] for path in packages.iterdir()} == {"borrowed.pth", "rarelab"}

    claims().to_csv(tmp_path / "claims.csv", index=False)
    command = [environment / "bin/rarelab", "claims.csv", "--method", "random-under"]
    with driver.server(*command, cwd=tmp_path) as address:
        visitor = visit(at=address)
        visitor.sees("claims.csv: 600 rows")
        visitor.sees("Random under-sampling removed 384 rows")
        assert visitor.page.get_by_text("1GB per file").count(), "the packaged config.toml applies"
