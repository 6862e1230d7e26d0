"""The coach."""

import json
import threading
from xml.etree import ElementTree

import pytest
from chuhe import ChuheError, Coach, Engine, Game, GameRecord, Grade, Language, Notation, Puzzle, Side

MATE_IN_ONE = "4k4/1R7/9/9/4p4/8p/9/9/9/R2K5 w"
NAME = '</script><b>"\\ 楚'
# Red gives a cannon away, and then has an illegal move.
RECORD = '[Red "</script><b>\\"\\\\ 楚"]\n1. h2e2 {a\tb\nc} h9g7 2. e2e6 g7e6 3. a0a5 *'.encode()


class Listener:
    def __init__(self, on_progress):
        self.on_progress = on_progress


@pytest.fixture
def coach():
    return Coach(Engine(), effort=2000)


def test_the_terms_sum_to_the_total(coach):
    explanation = coach.explain(Game(MATE_IN_ONE))
    assert sum(term.red - term.black for term in explanation.terms) == explanation.classical
    assert {each.piece.square for each in explanation.pieces} == {"a0", "b8", "e5", "i4"}


def test_hints_threats_and_grades():
    coach = Coach(Engine(), Language.CHINESE, Notation.ICCS, 2000)
    hints = coach.hints(Game(MATE_IN_ONE), 2)
    assert (len(hints.lines), hints.remarks[0].text) == (2, "红方有1步杀：A0-A9。")
    threat = coach.threats(Game(MATE_IN_ONE.replace(" w", " b"))).remarks[0]
    assert (threat.topic, threat.moves) == ("mate-threat", ["a0a9"])
    assert coach.judge(Game(MATE_IN_ONE), "车九进九").grade == Grade.BEST
    with pytest.raises(ChuheError.InvalidArgument, match="-1"):
        coach.hints(Game(), -1)


def test_a_puzzle_names_its_other_solutions(coach):
    alone, more = (coach.solve(Game(MATE_IN_ONE), Puzzle(moves=moves)) for moves in (None, 2))
    assert [(mate.moves, mate.line) for mate in alone.mates] == [(1, ["a0a9"])]
    assert alone.is_shortest and alone.is_complete and len(more.mates) > 1


def test_a_review_in_each_form(coach):
    heard = []
    review = coach.review(GameRecord.salvage(RECORD), Listener(lambda *step: heard.append(step) or True))
    assert heard == [(done, 4) for done in range(5)]
    assert (review.moves()[2].grade, review.turning_points()) == (Grade.BLUNDER, [2])
    assert review.tally(Side.RED).blunders == 1 and review.remarks()[0].topic == "illegal-move"
    data = json.loads(review.to_json())
    assert (data["version"], data["tags"], data["scores"]) == (1, {"Red": NAME}, review.scores())
    assert data["moves"][0]["comment"] == "a\tb\nc" and "a0a5" in data["fault"]
    assert GameRecord.from_text(review.to_pgn()).move_count() > 4
    assert "<b>" not in review.to_html() and "blunder" in review.to_text()


def test_a_review_ends_when_asked(coach):
    record = GameRecord.salvage(RECORD)
    with pytest.raises(ChuheError.Stopped):
        coach.review(record, Listener(lambda done, total: done < 2))
    with pytest.raises(ChuheError.Listener):
        coach.review(record, Listener(lambda done, total: 1 / 0))
    endless = Coach(Engine(), effort=10**12)
    with pytest.raises(ChuheError.Stopped):
        endless.review(record, Listener(lambda *step: threading.Timer(0.05, endless.stop).start() or True))


def test_a_puzzle_from_a_game_is_answered():
    coach = Coach(Engine(), Language.TRADITIONAL_CHINESE, effort=2000)
    found = coach.puzzles(GameRecord.from_text("3aka3/9/9/r8/4N4/9/P7P/9/4A4/3K1A3 b moves a6b6"))
    [puzzle] = found.puzzles()
    assert (puzzle.theme, puzzle.label, puzzle.solution) == ("fork", "捉雙", ["e5d7", "e9e8", "d7b6"])
    assert [remark.theme for remark in puzzle.remarks] == ["fork", None, "fork"]
    assert json.loads(found.to_json())["puzzles"][0]["fen"] == puzzle.fen and "馬五進六" in found.to_pgn()
    game = Game(puzzle.fen)
    game.play("e5d7")
    game.play(coach.check_answer(game, puzzle.solution).reply)
    game.play("d7b6")
    assert coach.check_answer(game, puzzle.solution).is_solved
    assert not coach.check_answer(game, ["e5f7"]).is_right


def test_a_page_in_traditional_chinese_has_such_pieces():
    page = (
        Coach(Engine(), Language.CHINESE, Notation.TRADITIONAL, 1000)
        .review(GameRecord.from_text("h2e2"))
        .to_html()
    )
    assert 'lang="zh-Hant"' in page and ">車<" in page and ">车<" not in page


def test_a_diagram_is_well_formed():
    svg = ElementTree.fromstring(Game().diagram(arrows=["h2e2"]))
    assert len(svg.findall(".//*[@data-square]")) == 32
    assert len(svg.find("*[@class='arrows']")) == 1
