"""Inspect tasks: `inspect eval zero_k/suite`, `zero_k/scenarios` and `zero_k/games`."""

from contextlib import ExitStack
from functools import partial
from typing import Any

from anyio import CancelScope, get_cancelled_exc_class
from anyio.to_thread import run_sync
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessage, ChatMessageAssistant, ChatMessageSystem, ChatMessageUser, get_model
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, Value, mean, metric, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import LimitExceededError, concurrency, sample_limits

from . import suite as the_suite
from .game import USUAL_SECONDS, Game, check_step_seconds
from .manager import Manager
from .player import LONGEST_WAIT_S

RESULT = "zero_k:result"
# The model is sent the manual, the first report and its answer, and then up to twice this many of the latest turns.
REMEMBERED_TURNS = 12


@task
def suite(split: the_suite.Split = "test", variants: int | None = None, **options: Any) -> Task:
    """Suite 2, as the arena plays and scores it, with `variants` of each group."""
    samples = [Sample(own["id"], id=own["id"], metadata=dict(own)) for own in the_suite.tasks(split, variants)]
    return Task(samples, solver=player(**options), scorer=points(), metrics=[suite_score()], version=2)


@task
def scenarios(names: str | list[str] | None = None, map: str | None = None, **options: Any) -> Task:
    """Each scenario from both start boxes. `names` are names or TOML files; left out, all the plain ones."""
    if not names:
        with Manager(scratch=True) as manager:
            names = [own["name"] for own in manager.listing()["scenarios"] if not own.get("is_family")]
    return _task({name: {"scenario": name, "map": map} for name in _listed(names)}, options)


@task
def games(
    opponents: str | list[str] = "Sparring Easy, Sparring Normal, Sparring Hard",
    game: str = "Practice",
    map: str | None = None,
    time_limit_s: int = 1200,
    **options: Any,
) -> Task:
    """A whole game against each opponent from both start boxes."""
    conditions = {"game": game, "map": map, "time_limit_s": time_limit_s}
    return _task({name: {"opponent": name, **conditions} for name in _listed(opponents)}, options)


def _listed(names: str | list[str]) -> list[str]:
    return [name.strip() for name in (names.split(",") if isinstance(names, str) else names) if name.strip()]


def _task(settings: dict[str, dict[str, Any]], options: dict[str, Any]) -> Task:
    # As in the arena, the model plays for itself and only once.
    rules = {"autopilot": False, "rewind": False}
    samples = [
        Sample(name, id=f"{name}/{box}", metadata={"settings": own | {"setup": {"start_box": box, "rules": rules}}})
        for name, own in settings.items()
        for box in (0, 1)
    ]
    return Task(samples, solver=player(**options), scorer=points())


@solver
def player(
    step_seconds: float = USUAL_SECONDS, engines: int = 4, write_dir: str | None = None, spring_home: str | None = None
) -> Solver:
    """The model answers each report with commands. At most `engines` games run at once."""
    check_step_seconds(step_seconds)

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        async with concurrency("zero_k", engines):
            with ExitStack() as held:
                # A sample that runs out of time while its game loads is played out too.
                with CancelScope(shield=True):
                    opened = await run_sync(partial(Manager, write_dir, scratch=True, spring_home=spring_home))
                    game = await run_sync(partial(held.enter_context(opened).start, **state.metadata["settings"]))
                await _play(game, state, step_seconds)
        return state

    return solve


async def _play(game: Game, state: TaskState, step_seconds: float) -> None:
    state.messages = [ChatMessageSystem(content=game.manual)]
    sent = list(state.messages)
    try:
        while not game.over:
            report = ChatMessageUser(content=game.text)
            state.messages.append(report)
            state.output = await get_model().generate([*sent, report])
            state.messages.append(state.output.message)
            sent = _shortened([*sent, report, state.output.message])
            await run_sync(game.step, state.output.completion, step_seconds)
    except (LimitExceededError, get_cancelled_exc_class()) as why:
        if isinstance(why, LimitExceededError) or _is_out_of_time():
            with CancelScope(shield=True):
                await run_sync(game.step, None, LONGEST_WAIT_S)
        raise
    finally:
        state.store.set(RESULT, game.result)
    game.raise_if_void()


def _shortened(sent: list[ChatMessage]) -> list[ChatMessage]:
    """Cuts seldom, since a cut loses the cache. Reasoning is bound to all that came before it, so it goes at a cut."""
    first, later = sent[:3], sent[3:]
    if len(later) <= 4 * REMEMBERED_TURNS:
        return sent
    kept = first + later[-2 * REMEMBERED_TURNS :]
    return [ChatMessageAssistant(content=said.text) if said.role == "assistant" else said for said in kept]


def _is_out_of_time() -> bool:
    """Inspect cancels a sample at these limits, as it does at an interrupt."""
    limits = sample_limits()
    return any(limit.remaining is not None and limit.remaining <= 0 for limit in (limits.time, limits.working))


@scorer(metrics=[mean(), stderr()])
def points() -> Scorer:
    """0 to 100: a scenario's score, or 100 for a win and 50 for a draw."""

    async def score(state: TaskState, target: Target) -> Score:
        result = state.store.get(RESULT)
        return Score(value=the_suite.points(result), explanation=result["reason"])

    return score


@metric
def suite_score() -> Metric:
    """The score, its standard error, and the score in each skill."""

    def reckon(scores: list[SampleScore]) -> Value:
        tasks = [(own.sample_metadata or {}, own.score.as_float()) for own in scores]

        def of(skill: str | None) -> the_suite.Estimate:
            return the_suite.score((task["group"], value) for task, value in tasks if skill in (None, task["skill"]))

        skills, whole = sorted({task["skill"] for task, _ in tasks}), of(None)
        return {"score": whole.mean, "stderr": whole.standard_error} | {skill: of(skill).mean for skill in skills}

    return reckon
