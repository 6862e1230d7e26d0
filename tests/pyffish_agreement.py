"""Plays random games, and checks each position's legal moves and FEN against pyffish.

Usage: pyffish_agreement.py PROGRAM [GAMES]
"""

import random
import re
import subprocess
import sys

import pyffish

MAX_PLIES = 200


def from_pyffish(move):
    """pyffish numbers the ranks 1 to 10."""
    return re.sub(r"\d+", lambda rank: str(int(rank[0]) - 1), move)


def describe(engine, moves):
    """The engine's FEN and legal moves after `moves`."""
    engine.stdin.write(f"position startpos moves {' '.join(moves)}\nd\ngo perft 1\n")
    engine.stdin.flush()
    text = ""
    while "Nodes searched" not in text:
        line = engine.stdout.readline()
        assert line and "error" not in line, line
        text += line
    return re.search(r"Fen: (.*)", text)[1], sorted(re.findall(r"^(\w{4}): 1$", text, re.MULTILINE))


def check_game(engine, seed):
    """Returns how many positions were compared."""
    rng, fen, moves = random.Random(seed), pyffish.start_fen("xiangqi"), []
    while True:
        theirs = sorted(pyffish.legal_moves("xiangqi", fen, []))
        our_fen, ours = describe(engine, moves)
        assert our_fen.split()[:2] == fen.split()[:2], (fen, our_fen)
        assert ours == sorted(map(from_pyffish, theirs)), (fen, ours, theirs)
        if not theirs or len(moves) == MAX_PLIES:
            return len(moves) + 1
        move = rng.choice(theirs)
        fen = pyffish.get_fen("xiangqi", fen, [move])
        moves.append(from_pyffish(move))


def main():
    games = int(sys.argv[2]) if len(sys.argv) > 2 else 20
    with subprocess.Popen([sys.argv[1]], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as engine:
        positions = sum(check_game(engine, seed) for seed in range(games))
    print(f"{positions} positions of {games} games agree with pyffish")


if __name__ == "__main__":
    main()
