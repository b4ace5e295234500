"""The tutorial, followed from top to bottom."""

import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs/write/tutorial.md"


def test_every_step_works_and_prints_what_the_page_shows(wavesmith):
    steps = re.findall(r"```(\w+)\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    assert {language for language, _ in steps} == {"ws", "sh", "text", "python"}
    for language, text in steps:
        if language == "ws":
            Path("mine.ws").write_text(text)
        elif language == "python":
            exec(text, {})
        elif language == "sh":
            outcomes = [wavesmith(line.removeprefix("wavesmith ")) for line in text.splitlines()]
            assert all(outcome.status == 0 for outcome in outcomes), outcomes
        else:
            for excerpt in text.split("...\n"):
                assert excerpt.rstrip() in outcomes[-1].out
