from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Final, Literal, SupportsIndex, TypeAlias, final

import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import Self

_Path: TypeAlias = str | PathLike[str]
_Floats: TypeAlias = NDArray[np.float32]
_Flags: TypeAlias = NDArray[np.bool_]
_Sides: TypeAlias = NDArray[np.int8]
_View: TypeAlias = tuple[_Floats, _Floats, _Floats, _Flags, _Flags, _Flags]
_Options: TypeAlias = Sequence[tuple[str, str]]

__version__: str

@final
class Game:
    def __new__(cls, rules: str = "awale", fen: str | None = None, moves: str = "") -> Self: ...
    rules: Final[str]
    fen: Final[str]
    moves: Final[str]
    mover: Final[Literal["south", "north"]]
    board: Final[_Floats]
    legal: Final[_Floats]
    actions: Final[list[int]]
    stores: Final[tuple[int, int]]
    end: Final[Literal["majority", "no_moves", "cycle"] | None]
    winner: Final[Literal["south", "north", "draw"] | None]
    def board_of(self, side: str) -> _Floats: ...
    def play(self, move: SupportsIndex | str) -> None: ...
    def undo(self) -> int: ...
    def copy(self) -> Game: ...
    def __getnewargs__(self) -> tuple[str, str, str]: ...
    def _repr_svg_(self) -> str: ...
    def _pixels(self) -> NDArray[np.uint8]: ...

@final
class Step:
    def __new__(
        cls,
        board: _Floats,
        legal: _Floats,
        reward: _Floats,
        done: _Flags,
        final_board: _Floats,
        mover: _Sides,
    ) -> Self: ...
    board: Final[_Floats]
    legal: Final[_Floats]
    reward: Final[_Floats]
    done: Final[_Flags]
    final_board: Final[_Floats]
    mover: Final[_Sides]
    def __getnewargs__(self) -> tuple[_Floats, _Floats, _Floats, _Flags, _Floats, _Sides]: ...

@final
class VecEnv:
    def __new__(
        cls,
        n: SupportsIndex,
        rules: str = "awale",
        *,
        opening_plies: SupportsIndex = 0,
        seed: SupportsIndex = 0,
    ) -> Self: ...
    rules: Final[str]
    def reset(self, boards: ArrayLike | None = None) -> Step: ...
    def step(self, actions: ArrayLike) -> Step: ...
    def __len__(self) -> int: ...
    def __copy__(self) -> VecEnv: ...
    def __deepcopy__(self, memo: object, /) -> VecEnv: ...

@final
class Model:
    def __new__(cls, data: bytes) -> Self: ...
    @staticmethod
    def load(path: _Path, rules: str | None = None) -> Model: ...
    rules: Final[str]
    hidden: Final[list[int]]
    parameters: Final[int]
    def predict(self, board: ArrayLike, legal: ArrayLike) -> tuple[_Floats, _Floats]: ...
    def outcome(self, board: ArrayLike) -> tuple[_Floats, _Floats] | tuple[None, None]: ...
    def export(
        self,
        path: _Path,
        format: str | None = None,
        *,
        name: str | None = None,
        rules: str | None = None,
        level: int | str | None = None,
    ) -> None: ...
    def __bytes__(self) -> bytes: ...
    def __getnewargs__(self) -> tuple[bytes]: ...

@final
class Contender:
    @staticmethod
    def load(name: str | None, source: _Path, options: _Options) -> Contender: ...
    @staticmethod
    def of_model(name: str, model: Model, options: _Options) -> Contender: ...
    @staticmethod
    def of_network(
        name: str,
        predict: Callable[[_Floats, _Floats], tuple[_Floats, _Floats]],
        rules: str | None,
        batch_sizes: Sequence[int],
        options: _Options,
    ) -> Contender: ...
    @staticmethod
    def of_function(name: str, function: Callable[[Game], SupportsIndex | str]) -> Contender: ...
    name: Final[str]
    def choose(self, game: Game, seed: int, call: int) -> int: ...
    def analyze(
        self, game: Game, seed: int, equal_shares: bool, lines: int | None
    ) -> dict[str, Any]: ...

@final
class Duels:
    def __new__(
        cls,
        count: int,
        opponent: Contender,
        rules: str | None,
        side: str,
        opening_plies: int,
        max_steps: int | None,
    ) -> Self: ...
    rules: Final[str]
    is_ready: Final[bool]
    def game(self, index: int) -> Game: ...
    def __deepcopy__(self, memo: object, /) -> Duels: ...
    def reset(self, starts: Sequence[tuple[int | None, str | None]]) -> _View: ...
    def step(self, actions: ArrayLike) -> _View: ...

@final
class Matches:
    rules: Final[str]
    def __new__(
        cls,
        players: Sequence[Contender],
        games: int | None,
        seed: int,
        rules: str | None,
        opening_plies: int | None,
        openings: _Path | None,
        count_from: int | None,
        threads: int | None,
        on_game: Callable[[dict[str, Any]], object] | None,
        sprt: Sequence[float] | None,
        sprt_model: str | None,
    ) -> Self: ...
    def measure(self) -> dict[str, Any]: ...
    def rank(self, anchor: int | str) -> list[dict[str, Any]]: ...

@final
class SelfPlay:
    def __new__(cls, config: str) -> Self: ...
    def play(self, model: bytes, start: int, end: int) -> bytes: ...

@final
class SweepRun:
    folder: Final[Path]
    config: Final[str]
    def is_done(self) -> bool: ...

def advance(config: str, folder: _Path, seconds: float, threads: int) -> list[str]: ...
def command_line(arguments: Sequence[str], eval: bool) -> int: ...
def list_checkpoints(folder: _Path) -> list[tuple[int, Path]]: ...
def measure_accuracy(
    player: Contender, table: _Path, positions: int, seed: int, threads: int | None
) -> dict[str, Any]: ...
def memory_needed(config: str, threads: int) -> tuple[int, int]: ...
def play_self(
    player: Contender,
    rules: str | None,
    games: int,
    seed: int,
    changes: Sequence[str],
    threads: int | None,
    progress: Callable[[int, int], object],
) -> dict[str, NDArray[Any]]: ...
def read_best(folder: _Path) -> Model | None: ...
def read_config(folder: _Path) -> dict[str, Any]: ...
def read_games(path: _Path, rules: str | None, count_from: int | None) -> list[dict[str, Any]]: ...
def read_metrics(folder: _Path) -> list[tuple[str, list[float]]]: ...
def read_run(folder: _Path) -> tuple[Model, bool]: ...
def run_sweep(
    file: _Path,
    out: _Path | None,
    threads: int | None,
    jobs: int,
    train: Callable[[list[SweepRun]], dict[int, str]] | None,
) -> tuple[Path, str]: ...
def start_game(rules: str, fen: str | None, opening_plies: int, seed: int) -> Game: ...
def train(
    config: _Path | None,
    out: _Path | None,
    changes: Sequence[str],
    resume: bool,
    threads: int | None,
    progress: Callable[[dict[str, float]], object] | None,
    source: Callable[[str, bytes, int, int], list[bytes]] | None,
) -> tuple[Path, Model, bool]: ...
