"""Draws the README's table of speed-ups: `python -m benchmarks.plot`."""

import math
import re
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

ROOT = Path(__file__).parents[1]
PLOT = ROOT / "docs/reference/speed-ups.svg"
WIDTH, AXIS, MARGIN, ROW, BAR = 860, 430, 16, 24, 14
ROOM_FOR_A_FIGURE = 70
TIMED, SIMULATED = "#2f6fb0", "#c4552d"


def rows_of(readme):
    """Returns each row's label, whether it is simulated, and its one speed-up or the two ends of its range."""
    table = re.findall(r"(?m)^\| (.+) \| (.+) \| (.+) \| ([\d.]+(?: to [\d.]+)?) \|$", readme)
    return [
        (f"{workload}, {gpu.removesuffix(', simulated')}, vs {baseline}", "simulated" in gpu, figure.split(" to "))
        for workload, baseline, gpu, figure in table
    ]


def add(parent, tag, text=None, **attributes):
    SubElement(parent, tag, {name.replace("_", "-"): str(value) for name, value in attributes.items()}).text = text


def drawn(rows):
    top = math.ceil(max(float(figures[-1]) for *_, figures in rows))
    height = (len(rows) + 4) * ROW + MARGIN
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {WIDTH} {height}", fill="#24292f")
    svg.attrib |= {"font-family": "Helvetica, Arial, sans-serif", "font-size": "12"}

    def length(speed_up):
        return round(float(speed_up) / top * (WIDTH - AXIS - ROOM_FOR_A_FIGURE))

    add(svg, "rect", width=WIDTH, height=height, fill="white")
    for tick in range(top + 1):
        x, colour = AXIS + length(tick), "#57606a" if tick == 1 else "#e4e7eb"
        add(svg, "line", x1=x, x2=x, y1=ROW, y2=height - 2 * ROW + 6, stroke=colour)
        add(svg, "text", f"{tick}x" + " (baseline)" * (tick == 1), x=x, y=height - ROW, text_anchor="middle")
    y = 0
    for wanted, title, colour in ((False, "Timed on Hopper", TIMED), (True, "Simulated for AMD", SIMULATED)):
        y += ROW
        add(svg, "text", title, x=AXIS - 8, y=y, text_anchor="end", font_weight="bold", fill=colour)
        for label, _, figures in (row for row in rows if row[1] == wanted):
            y += ROW
            add(svg, "text", label.replace("`", ""), x=AXIS - 8, y=y, text_anchor="end")
            for figure, opacity in zip(figures, (1, 0.35), strict=False):
                add(svg, "rect", x=AXIS, y=y - 11, width=length(figure), height=BAR, fill=colour, opacity=opacity)
            add(svg, "text", "\N{EN DASH}".join(figures), x=AXIS + length(figures[-1]) + 6, y=y)
    indent(svg)
    return tostring(svg, encoding="unicode") + "\n"


if __name__ == "__main__":
    PLOT.write_text(drawn(rows_of((ROOT / "README.md").read_text(encoding="utf-8"))), encoding="utf-8")
