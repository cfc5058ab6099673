"""Draws horizontal bar charts as SVG."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

WIDTH = 760
MARGIN = 16
LABEL_WIDTH = 290
FIGURE_WIDTH = 80
ROW_HEIGHT = 26
OUR_COLOUR = "#d98b0b"
PEER_COLOUR = "#8c96a3"


class Bar(NamedTuple):
    label: str
    value: float
    figure: str
    is_ours: bool


def bar_chart(title: str, bars: Sequence[Bar]) -> str:
    """Bars start at zero and are to scale, with the shortest first."""
    top = MARGIN + ROW_HEIGHT + 6
    height = top + ROW_HEIGHT * len(bars) + MARGIN // 2
    scale = (WIDTH - LABEL_WIDTH - FIGURE_WIDTH) / max(bar.value for bar in bars)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="13" fill="#1f2328">',
        f'<rect width="{WIDTH}" height="{height}" rx="6" fill="#fff"/>',
        f'<text x="{MARGIN}" y="{MARGIN + 12}" font-weight="bold">{escape(title)}</text>',
    ]
    for index, bar in enumerate(sorted(bars, key=lambda bar: bar.value)):
        y, length = top + index * ROW_HEIGHT, bar.value * scale
        colour = OUR_COLOUR if bar.is_ours else PEER_COLOUR
        lines += [
            f'<text x="{LABEL_WIDTH - 8}" y="{y + 14}" text-anchor="end">'
            f"{escape(bar.label)}</text>",
            f'<rect x="{LABEL_WIDTH}" y="{y}" width="{length:.1f}" height="18" fill="{colour}"/>',
            f'<text x="{LABEL_WIDTH + length + 6:.1f}" y="{y + 14}">{escape(bar.figure)}</text>',
        ]
    return "\n".join([*lines, "</svg>\n"])
