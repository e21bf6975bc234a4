"""An institution's colour, made darker or lighter until text in it can be read."""

import colorsys

Colour = tuple[float, ...]

# WCAG asks for 4.5. The rest is for rounding, and for buttons that brighten under the pointer.
CONTRAST = 5.0
# From site.css: the surface, and the ground that is closest to the accent in lightness.
LIGHT, DARK = ("#fffdf8", "#ede5d7"), ("#25211c", "#322c25")


def parse(colour: str) -> Colour:
    return tuple(part / 255 for part in bytes.fromhex(colour.removeprefix("#")))


def written(colour: Colour) -> str:
    return "#" + bytes(round(part * 255) for part in colour).hex()


def luminance(colour: Colour) -> float:
    r, g, b = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in colour)
    return 0.2126 * r + 0.7152 * g + 0.0722 * b


def contrast(one: Colour, other: Colour) -> float:
    darker, lighter = sorted([luminance(one), luminance(other)])
    return (lighter + 0.05) / (darker + 0.05)


def tokens(colour: str, *, dark: bool) -> dict[str, str]:
    surface, sunken = map(parse, DARK if dark else LIGHT)
    hue, lightness, saturation = colorsys.rgb_to_hls(*parse(colour))
    for step in range(101):
        moved = lightness + ((1 if dark else 0) - lightness) * step / 100
        accent = colorsys.hls_to_rgb(hue, moved, saturation)
        soft = tuple(0.13 * a + 0.87 * s for a, s in zip(accent, surface, strict=True))
        if min(contrast(accent, sunken), contrast(accent, soft)) >= CONTRAST:
            break
    on_accent = "#14110e" if dark else "#ffffff"
    return {"accent": written(accent), "accent-soft": written(soft), "on-accent": on_accent}


def stylesheet(colour: str) -> str:
    light, dark = (
        " ".join(f"--{name}: {value};" for name, value in tokens(colour, dark=is_dark).items())
        for is_dark in (False, True)
    )
    return f":root {{ {light} }}\n@media (prefers-color-scheme: dark) {{ :root {{ {dark} }} }}\n"
