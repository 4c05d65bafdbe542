"""Run this file with Python to rewrite the tables in docs/samplers.md from the declarations."""

from pathlib import Path

from rarelab.samplers import METHODS, Family

PAGE = Path(__file__).resolve().parents[2] / "docs" / "samplers.md"
START, END = "<!-- generated: start -->\n", "<!-- generated: end -->\n"


def code(text):
    return f"`{text}`" if text else ""


def tables():
    lines = [
        "| `--method` | Python | Family | What it does | Parameters | In imbalanced-learn |",
        "|---|---|---|---|---|---|",
    ]
    meanings = {}
    for method in sorted(METHODS.values(), key=lambda method: list(Family).index(method.family)):
        for name, param in method.params.items():
            meanings[name, param.allowed, param.help] = None
        params = ", ".join(
            code(name if param.default is None else f"{name}={param.default}")
            for name, param in method.params.items()
        )
        cells = code(method.name), code(method.call), method.family, method.summary, params
        lines.append("| " + " | ".join([*cells, code(method.peer)]) + " |")
    lines += ["", "| Parameter | Values | Meaning |", "|---|---|---|"]
    lines += [f"| `{name}` | {allowed} | {text} |" for name, allowed, text in sorted(meanings)]
    return "\n".join(lines) + "\n"


def page_as_declared():
    before, rest = PAGE.read_text(encoding="utf-8").split(START)
    return before + START + tables() + END + rest.split(END)[1]


def test_the_reference_table_is_in_step_with_the_declarations():
    assert PAGE.read_text(encoding="utf-8") == page_as_declared(), __doc__


if __name__ == "__main__":
    PAGE.write_text(page_as_declared(), encoding="utf-8")
