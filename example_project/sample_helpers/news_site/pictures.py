"""A small landscape for each story."""

import random

_HUES = (200, 18, 265, 140, 42, 330, 175)


def picture(seed: int) -> str:
    rng = random.Random(seed)
    hue = _HUES[seed % len(_HUES)]
    shapes = [
        f'<rect width="400" height="240" fill="hsl({hue + 20}, 70%, 86%)"/>',
        f'<circle cx="{rng.randint(70, 330)}" cy="{rng.randint(60, 90)}" r="36" fill="#fffaf0"/>',
    ]
    for layer in range(4):
        left, first, second, right = (
            110 + 30 * layer + rng.randint(-s, s) for s in (20, 60, 60, 20)
        )
        shapes.append(
            f'<path d="M0 {left}C130 {first} 270 {second} 400 {right}V240H0Z" '
            f'fill="hsl({hue + 12 - 6 * layer}, 48%, {70 - 14 * layer}%)"/>'
        )
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 400 240">{"".join(shapes)}</svg>'
