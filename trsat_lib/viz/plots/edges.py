"""The colours of Wang tiles' edges."""

from trsat_lib.tiling.system import TilingSystem

# They differ in lightness as well as in hue.
_EDGE_COLOURS = ("#F3E7C0", "#0072B2", "#E69F00", "#9AD4F5", "#40284F", "#009E73", "#CC79A7")


def edge_palette(system: TilingSystem) -> dict[str, str]:
    """The paint for each edge colour's name. Empty if there are not paints enough."""
    names = sorted({name for edges in (system.edges or {}).values() for name in edges})
    return dict(zip(names, _EDGE_COLOURS, strict=False)) if len(names) <= len(_EDGE_COLOURS) else {}


def edge_colours(system: TilingSystem) -> dict[str, list[str]]:
    """Each Wang tile's right, top, left and bottom. Empty if there are not paints enough."""
    palette = edge_palette(system)
    wang = system.edges if palette and system.edges else {}
    return {tile: [palette[name] for name in edges] for tile, edges in wang.items()}
