"""This package turns a comparison's runs into means, intervals, ratings and verdicts."""
