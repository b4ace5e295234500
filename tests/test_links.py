"""Every link of the manual leads to a file and a heading that exist, and the README's plot is current."""

import re
from pathlib import Path

from benchmarks import plot

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them of headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        yield (page.parent / path).resolve() if path else page, anchor


def test_links_lead_somewhere():
    broken = [
        f"{page.relative_to(ROOT)}: {target.name}#{anchor}"
        for page in PAGES
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert not broken, "\n".join(broken)


def test_the_index_leads_to_every_page():
    assert set(ROOT.glob("docs/*/*.md")) <= {target for target, _ in links(ROOT / "docs/README.md")}


def test_the_plot_shows_the_readme_s_figures():
    """`python -m benchmarks.plot` draws it again."""
    rows = plot.rows_of((ROOT / "README.md").read_text(encoding="utf-8"))
    assert plot.drawn(rows) == plot.PLOT.read_text(encoding="utf-8")
