"""``rarelab [FILE]``: open the dashboard."""

import argparse
import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from rarelab.cli import COMMANDS
from rarelab.cli.terminal import Parser
from rarelab.errors import RarelabError
from rarelab.wording import quoted


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.description = (
        "Open the dashboard, on FILE if one is given. After FILE come any of the\n"
        "options of `rarelab evaluate`, as the settings to start with."
    )
    parser.epilog = "commands (each has --help):\n" + "\n".join(
        f"  {name:<9} {summary}" for name, summary in COMMANDS.items()
    )
    parser.usage = (
        "rarelab [FILE [OPTION ...]] [--port PORT] [--no-browser]\n       rarelab COMMAND FILE ..."
    )
    parser.add_argument("--version", action="version", version=f"rarelab {version('rarelab')}")
    _add_server_options(parser)
    parser.add_argument("table", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)


def _add_server_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, help="The port to listen on, on this machine only.")
    parser.add_argument("--no-browser", action="store_true", help="Do not open a browser.")


def run(arguments: argparse.Namespace) -> None:
    server = Parser(prog="rarelab", allow_abbrev=False, add_help=False)
    _add_server_options(server)
    arguments, table = server.parse_known_args(arguments.table, arguments)
    if table and not Path(table[0]).is_file():
        raise RarelabError(
            f"{quoted(table[0])} is neither a file nor a command ({', '.join(COMMANDS)})."
        )
    if table[1:]:
        table_parser().parse_args(table)
    command = [sys.executable, "-m", "streamlit", "run", str(_app_file())]
    if arguments.port is not None:
        command += ["--server.port", str(arguments.port)]
    if arguments.no_browser:
        command += ["--server.headless", "true"]
    command += ["--", *table]
    if os.name == "posix":
        # The server takes this process's place, so that stopping one stops the other.
        os.execv(sys.executable, command)
    sys.exit(subprocess.call(command))


def table_parser() -> Parser:
    """Reads the file and settings that the dashboard was started with."""
    from rarelab.cli import options

    parser = Parser(prog="rarelab", allow_abbrev=False)
    options.add_recipe(parser)
    return parser


def _app_file() -> Path:
    package = Path(__file__).resolve().parents[1]
    installed = package / "_app" / "app.py"
    return installed if installed.exists() else package.parents[1] / "app.py"
