import copy
import pickle
import random
from xml.etree import ElementTree

import pyspiel
import pytest

from awale import Game


def test_random_games_match_open_spiel():
    rng, oware, endings = random.Random(0), pyspiel.load_game("oware"), set()
    for _ in range(500):
        ours, theirs = Game("abapa"), oware.new_initial_state()
        while not theirs.is_terminal():
            assert ours.actions == theirs.legal_actions()
            assert ours.mover == ["south", "north"][theirs.current_player()]
            action = rng.choice(ours.actions)
            ours.play(action)
            theirs.apply_action(action)
            _, stores, pits = (
                [int(count) for count in part.split()]
                for part in theirs.observation_string(0).split("|")
            )
            board = ours.board_of("south").tolist()
            if ours.end == "majority":
                # OpenSpiel sweeps the rows even then, which cannot change the winner.
                board = [0] * 12 + [board[12] + sum(board[:6]), board[13] + sum(board[6:12])]
            assert board == pits + stores, ours.moves
        assert ours.winner == {1: "south", 0: "draw", -1: "north"}[theirs.returns()[0]]
        endings.add(ours.end)
    assert endings == {"majority", "no_moves", "cycle"}


def test_a_copy_keeps_the_history_that_cycles_need():
    game = Game(fen="0-0-0-0-0-1-0-0-0-0-0-1-24-22-S", moves="FfAaBbCcDdE")
    for twin in [game.copy(), copy.deepcopy(game), pickle.loads(pickle.dumps(game))]:
        twin.play("e")
        assert (twin.end, twin.winner, twin.stores, twin.actions) == (
            "cycle",
            "south",
            (25, 23),
            [],
        )
        assert twin.undo() == 4
        assert repr(twin) == repr(game)
    assert game.end is None


@pytest.mark.parametrize(
    ("move", "error", "message"),
    [
        (0, ValueError, "the pit is empty"),
        ("BbB", ValueError, "the pit is empty"),
        ("b", ValueError, "South's turn"),
        (-1, ValueError, "0 to 5"),
        (1.0, TypeError, "0 to 5"),
        (True, TypeError, "0 to 5"),
    ],
)
def test_a_bad_move_changes_nothing(move, error, message):
    game = Game(moves="Aa")
    with pytest.raises(error, match=message):
        game.play(move)
    assert game.moves == "Aa"


def test_a_position_draws_every_seed():
    game = Game(fen="1-0-0-0-0-14-2-1-1-0-3-0-13-13-S")
    picture = ElementTree.fromstring(game._repr_svg_())
    assert sum(path.get("d").count("M") for path in picture.findall("{*}path")) == 48
    assert {"F: 14", "e: 3", "South to move"} <= {text.text for text in picture.findall("{*}text")}
    assert str(game).endswith("South to move")
