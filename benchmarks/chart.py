"""Draws the ratios of a run as an SVG bar chart."""

import math
from collections.abc import Mapping
from html import escape

_WIDTH, _ROW, _TOP, _LABELS, _BARS = 860, 30, 56, 480, 310
_STYLE = """
text { font: 14px system-ui, sans-serif; fill: #1f2328 }
.note { fill: #59636e; font-size: 12px }
line { stroke: #d1d9e0 }
"""


def draw(ratios: Mapping[str, float]) -> str:
    """The scale is logarithmic and starts at 1, so a loss is a bar to the left."""
    doublings = max(1, math.ceil(math.log2(max(ratios.values()))))
    bottom = _TOP + _ROW * len(ratios)

    def x_of(ratio: float) -> int:
        return round(_LABELS + _BARS * math.log2(ratio) / doublings)

    shapes = [
        '<rect width="100%" height="100%" fill="#fff"/>',
        '<text x="16" y="30" font-weight="600">How many times as fast as the peer</text>',
    ]
    for ratio in (2**power for power in range(doublings + 1)):
        x = x_of(ratio)
        shapes.append(f'<line x1="{x}" x2="{x}" y1="{_TOP - 6}" y2="{bottom}"/>')
        shapes.append(
            f'<text class="note" x="{x}" y="{bottom + 18}" text-anchor="middle">{ratio}x</text>'
        )
    for index, (label, ratio) in enumerate(sorted(ratios.items(), key=lambda item: -item[1])):
        y = _TOP + _ROW * index
        left, right = sorted([x_of(1), x_of(ratio)])
        shapes += [
            f'<text x="16" y="{y + 15}">{escape(label.replace("`", ""))}</text>',
            f'<rect x="{left}" y="{y}" width="{right - left}" height="20" fill="#1a7f64"/>',
            f'<text x="{right + 8}" y="{y + 15}" font-weight="600">{ratio:.1f}x</text>',
        ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{bottom + 32}">\n'
        f"<style>{_STYLE}</style>\n" + "\n".join(shapes) + "\n</svg>\n"
    )
