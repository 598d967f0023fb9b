"""The map of results, with an encoder that moves across it."""

from trsat_lib.arithmetic import EXACT, Arithmetic, FixedPoint, Float
from trsat_lib.decide.classify import classify
from trsat_lib.model import Embedding, Encoder, OctantEmbedding
from trsat_lib.model.encoder import require_encoder
from trsat_lib.model.positional import counter_embedding, sinusoidal_embedding
from trsat_lib.model.wiring import coordinates, function, head, layer
from trsat_lib.viz.frame.lab import Lab, Scene, choice
from trsat_lib.viz.markup import bold

from .map_plot import plot_results_map

_BYTE = FixedPoint(3, 4)
_ARITHMETICS = EXACT, _BYTE, FixedPoint(3, 4, overflow="wrap"), Float(4, 3)


class ResultsMap(Lab):
    """Choose an encoder's parts, and see where `classify` puts it.

    Given your own encoder, it keeps the weights and offers only other arithmetics.
    """

    def __init__(self, encoder: Encoder | None = None) -> None:
        self._own = None if encoder is None else require_encoder(encoder)
        letters = {"a": [0, 0, 0], "b": [1, 0, 0]}
        self._embeddings: dict[str, Embedding] = {
            "i and 1 + … + i": OctantEmbedding("ab"),
            "sinusoid": sinusoidal_embedding(letters, [4]),
            "saturating counter": counter_embedding(letters, _BYTE),
        }
        parts = [
            choice("embedding", "Positions", list(self._embeddings)),
            choice("norm", "Attention", ["hardmax", "softmax"]),
        ]
        first: list[Arithmetic] = [] if self._own is None else [self._own.arithmetic]
        arithmetics = list({str(each): each for each in [*first, *_ARITHMETICS]}.values())
        super().__init__(*([] if first else parts), choice("arithmetic", "Numbers", arithmetics))

    def scene(self) -> Scene:
        encoder = (self._own or self._example()).over(self.values["arithmetic"])
        found = classify(encoder)
        verdict = bold(found.verdict)
        return Scene(plot_results_map(encoder), [verdict], [found.plan])

    def _example(self) -> Encoder:
        embedding = self._embeddings[self.values["embedding"]]
        x = coordinates(embedding.names)
        last = x[embedding.names[-1]]
        pooling = head(x, [(last, last)], {"mean": last}, norm=self.values["norm"])
        only = layer(x, [pooling], lambda own, pooled: pooled)
        return Encoder(embedding, [only], function(lambda mean: mean, 1))
