"""Keyphrases from a duration-modelled semi-Markov CRF."""

from .gold import set_keyphrases

__all__ = ["set_keyphrases"]
