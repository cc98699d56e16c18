"""A function as the network of our searches."""

import pickle
import threading

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import awale
import awale.gymnasium

MODEL = awale.Model.load("builtin")


def flat(board, legal):
    return legal / legal.sum(1, keepdims=True), np.zeros(len(board))


class Watched:
    """The shipped model, which notes how it is called."""

    def __init__(self):
        self.sizes, self.threads = [], set()

    def __call__(self, board, legal):
        assert board.dtype == legal.dtype == np.float32
        assert (board.sum(1) == 48).all() and legal.any(1).all()
        self.sizes.append(len(board))
        self.threads.add(threading.get_ident())
        return MODEL.predict(board, legal)


def vector_steps(network):
    env = awale.gymnasium.AwaleVectorEnv(64, awale.Player(network, sims=4))
    _, info = env.reset(seed=0)
    for turn in range(5):
        *_, info = env.step((info["action_mask"] * np.roll(np.arange(1, 7), turn)).argmax(1))


BATCHED = {
    "match": lambda net: awale.evaluate(awale.Player(net, sims=4), "minimax:depth=2", games=128),
    "bare": lambda net: awale.evaluate("random", awale.Player(net, sims=0), games=128),
    "sprt": lambda net: awale.evaluate(awale.Player(net, sims=2), "random", sprt=(0, 5), games=128),
    "tournament": lambda net: awale.tournament(
        [awale.Player(net, level=1), "greedy", awale.Player(net, sims=2)], games=128
    ),
    "self-play": lambda net: awale.self_play(net, 64, sims=4),
    "gymnasium": vector_steps,
}
USES = BATCHED | {
    "choice": lambda net: awale.Player(net, sims=4).choose(awale.Game()),
    "analysis": lambda net: awale.Player(net, ms=20).analyze(awale.Game(), every_move=True),
}


@pytest.mark.parametrize("use", BATCHED)
def test_it_gets_whole_batches_of_a_few_sizes_on_the_calling_thread(use):
    function = Watched()
    BATCHED[use](awale.Network(function))
    assert function.threads == {threading.get_ident()}
    assert 64 in function.sizes and set(function.sizes) <= {1, 16, 64}

    function = Watched()
    BATCHED[use](awale.Network(function, batch_sizes=48))
    assert set(function.sizes) == {48}


def test_a_models_own_function_searches_as_the_model_does():
    network, game = awale.Network(MODEL.predict, MODEL.rules), awale.Game(moves="FfBe")
    ours, theirs = (awale.Player(source, sims=50).analyze(game) for source in (network, MODEL))
    assert [move.visits for move in ours.moves] == [move.visits for move in theirs.moves]
    assert ours.value == pytest.approx(theirs.value, abs=1e-4)
    # The same player on both sides draws every pair. Rounding may part a few.
    # A trace of noise keeps the model from playing for the margin, which `predict` does not tell.
    search = {"sims": 16, "search": "gumbel", "temperature": 1e-6}
    players = [awale.Player(source, **search) for source in (network, MODEL)]
    assert awale.evaluate(*players, games=200).pentanomial[2] >= 95


def test_it_is_as_accurate_as_its_model(command, tmp_path):
    table, function = tmp_path / "endgames", Watched()
    command("solve", "--seeds", 7, "--out", table)
    ours, theirs = (
        awale.accuracy(awale.Player(source, sims=4), table, positions=64)
        for source in (awale.Network(function), MODEL)
    )
    assert ours.kept == theirs.kept and 64 in function.sizes
    assert ours.value_error == pytest.approx(theirs.value_error)


@pytest.mark.parametrize("use", USES)
def test_its_exception_reaches_the_caller_and_it_is_asked_no_more(use):
    calls, failure = [], KeyError("no such layer")

    def failing(board, legal):
        calls.append(len(board))
        if len(calls) == 3:
            raise failure
        return flat(board, legal)

    with pytest.raises(KeyError) as raised:
        USES[use](awale.Network(failing))
    assert raised.value is failure and len(calls) == 3


@pytest.mark.parametrize("use", ["self-play", "match", "choice"])
@pytest.mark.parametrize(
    ("spoil", "kind", "cause"),
    [
        (lambda p, v: p, TypeError, r"the pair \(policy, value\), not ndarray"),
        (lambda p, v: (p, v, v), TypeError, "not 3 items"),
        (lambda p, v: (v, p), ValueError, r"policy must have the shape \(\d+, 6\)"),
        (lambda p, v: (p, v[:, None]), ValueError, r"value must .* not \(\d+, 1\)"),
        (lambda p, v: (p, {}), TypeError, "value must be an array of numbers, not dict"),
        (lambda p, v: (p * np.nan, v), ValueError, "policy .* for the board .* NaN"),
        (lambda p, v: (p, v + np.nan), ValueError, "value NaN for the board"),
        (lambda p, v: (p - 1, v), ValueError, "probabilities, not logits"),
        (lambda p, v: (p + np.inf, v), ValueError, "probabilities"),
        (lambda p, v: (p, v + 2), ValueError, "value 2 .* from -1 to 1"),
    ],
)
def test_a_bad_answer_is_named(use, spoil, kind, cause):
    with pytest.raises(kind, match=cause):
        USES[use](awale.Network(lambda board, legal: spoil(*flat(board, legal))))


@pytest.mark.parametrize(
    "function",
    [
        lambda board, legal: (np.ones_like(legal), np.zeros(len(board), int)),
        lambda board, legal: (np.asfortranarray(legal * 7), [0] * len(board)),
        lambda board, legal: (1 - legal, np.zeros((len(board), 2))[:, 0]),
        jax.jit(lambda board, legal: (legal, jnp.zeros(len(board), jnp.bfloat16))),
    ],
)
def test_any_array_will_do_and_a_policy_is_scaled_to_the_legal_moves(function):
    expected = awale.self_play(awale.Network(flat), 4)
    data = awale.self_play(awale.Network(function), 4)
    assert np.array_equal(data.action, expected.action)


def test_pytorch_tensors_may_have_gradients_and_any_precision():
    torch = pytest.importorskip("torch")
    bias = torch.zeros(1, dtype=torch.bfloat16, requires_grad=True)
    network = awale.Network(lambda board, legal: (torch.tensor(legal), bias.expand(len(board))))
    expected = awale.self_play(awale.Network(flat), 4)
    assert np.array_equal(awale.self_play(network, 4).action, expected.action)


def test_a_player_follows_a_network_that_has_learnt():
    favourite = [0]
    network = awale.Network(lambda b, legal: (np.eye(6)[favourite * len(b)], np.zeros(len(b))))
    player = awale.Player(network, sims=0)
    for favourite[0] in range(6):
        assert player.choose(awale.Game()) == favourite[0]


def test_its_rules_are_the_default_and_the_games_own_decide_what_is_legal():
    player = awale.Player(awale.Network(flat, "oware"), sims=0)
    assert awale.evaluate("random", player, games=2).rules == "abapa"
    with pytest.warns(UserWarning, match="trained under the rules `abapa`, not `awari`"):
        awale.evaluate(player, "random", games=2, rules="awari")

    # F takes all of North's seeds, which only `awari` forbids here.
    masks, fen = [], "1-0-0-0-0-1-1-0-0-0-0-0-23-22-S"
    network = awale.Network(lambda board, legal: masks.append(legal[0]) or flat(board, legal))
    for rules in ("abapa", "awari"):
        masks.clear()
        game = awale.Game(rules, fen)
        awale.Player(network, sims=0).analyze(game)
        assert np.array_equal(masks[0], game.legal) and game.legal[5] == (rules == "abapa")


def test_it_can_be_pickled_and_can_search_inside_its_own_call():
    player = pickle.loads(pickle.dumps(awale.Player(awale.Network(flat), sims=3)))

    def nested(board, legal):
        player.choose(awale.Game())
        return flat(board, legal)

    assert awale.Player(awale.Network(nested), sims=3).choose(awale.Game()) in range(6)
    assert len(awale.self_play(awale.Network(nested), 1, sims=1)) > 0


def test_bad_arguments_are_refused():
    with pytest.raises(TypeError, match="a function of `board` and `legal`, not Model"):
        awale.Network(MODEL)
    with pytest.raises(ValueError, match="did you mean `abapa`"):
        awale.Network(flat, "abapo")
    for sizes in (0, [], [16, -1], 10**9):
        with pytest.raises(ValueError, match="batch_sizes"):
            awale.Network(flat, batch_sizes=sizes)
    with pytest.raises(TypeError, match=r"awale\.Network\(function\)"):
        awale.Player(flat, sims=10)
