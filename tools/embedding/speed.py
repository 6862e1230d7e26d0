"""Searches each FEN of its input, with a listener."""

import sys

import chuhe


class Deaf:
    def on_progress(self, progress: chuhe.SearchProgress) -> None:
        pass


engine = chuhe.Engine()
for fen in sys.stdin:
    result = engine.search(chuhe.Game(fen), chuhe.Limits(nodes=200_000), Deaf())
    print("bestmove", result.best_move, flush=True)
