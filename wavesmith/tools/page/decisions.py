"""The op graph, beside what each pass chose for each launch and what it turned down."""

from __future__ import annotations

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from wavesmith.compiler import Decision
from wavesmith.tools.page import fields, graph
from wavesmith.tools.page.facts import Facts
from wavesmith.tools.page.markup import ESTIMATED, Content, badge, heading, launch_title, tag

# How the passes begin a reason that is about a candidate which lost, or which was none.
_LOST, _UNFIT = ("rejected ", "runner-up", "compiled and set aside"), ("not ",)


def section(columns: Sequence[Facts]) -> list[Content]:
    remark: Content = [
        "Which ops share a launch, what each pass chose, and what it turned down. Costs are ",
        badge(ESTIMATED),
        ".",
    ]
    return [heading("Decisions", remark), map(_of_target, columns)]


def _of_target(facts: Facts) -> Element:
    launches = (
        tag("div.card.launch", tag("h3", launch_title(name)), (_decision(each, facts) for each in launch.decisions))
        for name, launch in facts.launches.items()
        if launch.decisions
    )
    return tag(
        "div.decisions",
        tag("div.card.picture", graph.draw(facts.vertices)),
        tag("div.stack", launches),
        data_target=facts.target,
    )


def _decision(decision: Decision, facts: Facts) -> Element:
    meanings = {field: fields.meaning(field, decision.choice) for field in decision.choice}
    chips = [
        tag("span.chip", f"{field} ", tag("b", str(value)), title=meanings[field])
        for field, value in decision.choice.items()
    ]
    terms = {field.rpartition(".")[2]: meaning for field, meaning in meanings.items() if meaning}
    entries = ([tag("dt", term), tag("dd", meaning)] for term, meaning in terms.items())
    glossary = tag("details", tag("summary", "what these fields mean"), tag("dl", entries)) if terms else None
    reasons = [reason for reason in decision.reasons if not reason.startswith(_UNFIT)]
    items = (tag("li.lost" if reason.startswith(_LOST) else "li", reason) for reason in reasons)
    unfit = [tag("li.lost", reason) for reason in decision.reasons if reason.startswith(_UNFIT)]
    folded = tag("details", tag("summary", "why no other fits"), tag("ul", unfit)) if unfit else None
    return tag(
        "div.decision",
        tag("h4", decision.prefix.removeprefix(f"{facts.variant}_") + decision.pass_name),
        tag("div", tag("div.chips", chips) if chips else None, tag("ul", items), folded, glossary),
    )
