"""A cluster's children as a treemap, a map and a dendrogram."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from django.db.models.functions import Left

from catalog.clusters.models import Cluster
from catalog.clusters.outline import Outline

HUES = 8  # in clusters.css
SCREENS = {"wide": (1080, 560), "slim": (350, 560)}  # the treemap's width and height, in pixels
LEGIBLE = 56, 22  # the smallest tile that has room for a name
HEADER = 24  # pixels for the name of a tile that has tiles in it
DOTS = 1500
LABELS = 40
SPAN = 1000  # the map's radius in its own units
ROW = 26  # of the dendrogram, in pixels

Box = tuple[float, float, float, float]  # x, y, width, height


class Tile(NamedTuple):
    cluster: Cluster
    size: int
    hue: int
    kind: str  # "split" if it holds "inner" ones
    is_named: bool
    box: list[str]  # in percent


def squarify(sizes: Sequence[float], box: Box) -> Iterator[Box]:
    """For sizes in falling order. Bruls, Huizing and van Wijk 2000."""
    x, y, width, height = box
    areas = [size * width * height / sum(sizes) for size in sizes]
    while areas:
        side, taken = min(width, height), 1
        while areas[taken:] and _worst(areas[: taken + 1], side) <= _worst(areas[:taken], side):
            taken += 1
        row, areas, at = areas[:taken], areas[taken:], 0.0
        depth = sum(row) / side
        for area in row:
            length = area / depth
            yield (x, y + at, depth, length) if width >= height else (x + at, y, length, depth)
            at += length
        if width >= height:
            x, width = x + depth, width - depth
        else:
            y, height = y + depth, height - depth


def _worst(row: Sequence[float], side: float) -> float:
    square = (sum(row) / side) ** 2
    return max(row[0] / square, square / row[-1])


def treemap(outline: Outline, position: int | None, screen: tuple[int, int]) -> list[Tile]:
    """Two levels, where there is room for the second."""

    def laid(parent: int | None, box: Box) -> Iterator[tuple[Cluster, Box]]:
        filled = outline.filled(parent)
        return zip(filled, squarify([outline.sizes[c.position] for c in filled], box), strict=True)

    def tile(cluster: Cluster, hue: int, kind: str, box: Box) -> Tile:
        shares = [f"{100 * part / whole:.2f}%" for part, whole in zip(box, screen * 2, strict=True)]
        is_named = box[2] >= LEGIBLE[0] and box[3] >= LEGIBLE[1]
        return Tile(cluster, outline.sizes[cluster.position], hue % HUES, kind, is_named, shares)

    tiles = []
    for cluster, (x, y, width, height) in laid(position, (0, 0, *screen)):
        inner = []
        if width > 6 * HEADER and height > 4 * HEADER:
            room = x + 4, y + HEADER + 2, width - 8, height - HEADER - 6
            children = laid(cluster.position, room)
            inner = [tile(child, cluster.position, "inner", box) for child, box in children]
        if not any(one.is_named for one in inner):
            inner = []
        kind = "split" if inner else ""
        tiles += [tile(cluster, cluster.position, kind, (x, y, width, height)), *inner]
    return tiles


def chart(outline: Outline, cluster: Cluster | None) -> dict[str, Any]:
    """Discs for its children and theirs, and an even sample of its documents."""
    position = cluster.position if cluster else None
    left, top, scale = (cluster.x, cluster.y, SPAN / cluster.radius) if cluster else (0, 0, SPAN)

    def spot(x: float, y: float) -> tuple[int, int]:
        return round((x - left) * scale), round((y - top) * scale)

    children = outline.filled(position) or ([cluster] if cluster else [])
    hues = {at: one.position % HUES for one in children for at in outline.leaves(one.position)}
    named = sorted(children, key=lambda one: -one.radius)[:LABELS]
    discs = [
        (one, *spot(one.x, one.y), round(one.radius * scale), top_one.position % HUES, one in named)
        for top_one in children
        for one in [top_one, *outline.filled(top_one.position)]
    ]
    share = DOTS / max(sum(outline.sizes[one.position] for one in children), DOTS)
    titled = outline.sample(position, share).values_list(
        "document", "leaf", "x", "y", "document__title", Left("document__text", 80)
    )
    dots = [
        (pk, *spot(x, y), hues[leaf], title[:120] or opening)
        for pk, leaf, x, y, title, opening in titled[: 2 * DOTS]
    ]
    return {"discs": discs, "dots": dots, "is_sample": share < 1}


def dendrogram(outline: Outline, cluster: Cluster | None) -> dict[str, Any]:
    """Rows from top to bottom, and the lines that join them, in a box 100 wide."""
    children = outline.children[cluster.position if cluster else None]
    joins = (cluster or outline.clustering).joins
    order, waiting = [], [len(children) + len(joins) - 1] if children else []
    while waiting:
        if (node := waiting.pop()) < len(children):
            order.append(node)
        else:
            waiting += joins[node - len(children)][1::-1]
    ends = {node: (100.0, (row + 0.5) * ROW) for row, node in enumerate(order)}
    heights = [height for *_, height in joins] or [0]
    lowest = 0.8 * min(heights)  # clusters are all far apart; their differences are what matters
    lines = []
    for node, (a, b, height) in enumerate(joins, len(children)):
        x = 100 - 99 * (height - lowest) / max(max(heights) - lowest, 1e-9)
        (xa, ya), (xb, yb) = ends[a], ends[b]
        lines.append(f"M{xa:.1f} {ya:.0f}H{x:.1f}V{yb:.0f}H{xb:.1f}")
        ends[node] = x, (ya + yb) / 2
    rows = [(children[node], outline.sizes[children[node].position]) for node in order]
    return {"rows": rows, "lines": "".join(lines), "height": len(rows) * ROW}
