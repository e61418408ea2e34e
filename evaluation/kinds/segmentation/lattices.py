"""cdec's lattices of acceptable splits: a tuple of nodes, each of (part, weight, distance) arcs."""

import re

from evaluation.kinds.segmentation.answers import MAX_ANSWERS

PREFIX = "((('#',"
_ARC = re.compile(r"\('([^' ]+)',[-\d.e]+,([1-9]\d{0,2})\)")
_NODE = re.compile(rf"\((?:{_ARC.pattern},?)+\)")


def list_paths(lattice: str) -> list[str]:
    """Return up to `MAX_ANSWERS + 1` paths as answers, or [] if `lattice` is malformed."""
    nodes = [_ARC.findall(node[0]) for node in _NODE.finditer(lattice)]
    if sum(map(len, nodes)) != lattice.count("('"):
        return []
    suffix_paths = {len(nodes): [""]}
    for node_index in reversed(range(1, len(nodes))):  # the first node is the start symbol
        suffix_paths[node_index] = [
            f"{part} {suffix}".rstrip()
            for part, distance in nodes[node_index]
            for suffix in suffix_paths.get(node_index + int(distance), [])
        ][: MAX_ANSWERS + 1]
    return list(filter(None, suffix_paths.get(1, [])))
