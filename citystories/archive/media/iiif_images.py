"""Which address of an IIIF image service gives the picture at the size that we show."""

import math
from typing import Any

from citystories.archive.media.pictures import WEB_SIDE


def image_address(service: str, info: dict[str, Any]) -> str:
    """`info` is the service's `info.json`, of Image API 2 or 3."""
    width, height = int(info["width"]), int(info["height"])
    is_three = info.get("type") == "ImageService3" or "image/3" in str(info.get("@context"))
    profile = info.get("profile")
    parts = profile if isinstance(profile, list) else [profile]
    limits = info | next((part for part in parts if isinstance(part, dict)), {})
    scale = min(
        WEB_SIDE / max(width, height),
        limits.get("maxWidth", width) / width,
        limits.get("maxHeight", limits.get("maxWidth", height)) / height,
        math.sqrt(limits.get("maxArea", width * height) / (width * height)),
    )
    size = "max" if is_three else "full"
    if scale < 1 and any(level in str(parts[0]) for level in ("level1", "level2")):
        size = f"{max(1, math.floor(width * scale + 1e-6))},"
    elif scale < 1:  # Level 0 has only the whole picture and the sizes that it lists.
        listed = sorted((int(s["width"]), int(s["height"])) for s in info.get("sizes", []))
        if enough := [pair for pair in listed if pair[0] >= width * scale - 1]:
            size = "{},{}".format(*enough[0]) if is_three else f"{enough[0][0]},"
    return f"{service}/full/{size}/0/default.jpg"
