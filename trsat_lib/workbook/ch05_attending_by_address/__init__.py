"""Chapter 5. Attending by address."""

from trsat_lib.constructions.decoding import DECODED, decoding_layers
from trsat_lib.constructions.probes import probe, stacked

from .plots import plot_octant_attention, plot_weights
from .quiz import QUIZ
from .widgets import AddressDial, NeighbourFinder

__all__ = [
    "DECODED",
    "QUIZ",
    "AddressDial",
    "NeighbourFinder",
    "decoding_layers",
    "plot_octant_attention",
    "plot_weights",
    "probe",
    "stacked",
]
