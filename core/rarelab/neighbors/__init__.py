"""One distance, scaled Euclidean or Gower, and one exact search over it."""

from rarelab.neighbors.distance import Distance
from rarelab.neighbors.space import Neighbours, Space

__all__ = ["Distance", "Neighbours", "Space"]
