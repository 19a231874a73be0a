"""What the bot asks of its worker process and what it hears back, a line of JSON at a time."""

from datetime import datetime
from enum import StrEnum

import msgspec

from inference.football.records import Fixture
from training.release.verdict import RetrainVerdict


class Task(StrEnum):
    SYNC = "sync"
    POLL = "poll"
    REPAIR = "repair"
    RETRAIN = "retrain"
    ROLLBACK = "rollback"


class TaskOrder(msgspec.Struct, frozen=True):
    task: Task
    parent: int  # The process without which the worker has no reason to go on.
    home: str
    mirror: str | None
    offline: bool
    feed: bool
    now: datetime
    wait: float  # Seconds for which to queue behind another writer.
    fixtures: tuple[Fixture, ...] = ()  # Those to poll for.


class TaskStep(msgspec.Struct, frozen=True, tag=True):
    text: str


class TaskDone(msgspec.Struct, frozen=True, tag=True):
    problems: tuple[str, ...] = ()  # Sources that failed, without stopping the task.
    repairs: tuple[str, ...] = ()
    verdict: RetrainVerdict | None = None
    warnings: tuple[str, ...] = ()  # What is amiss in the data, which asking again cannot mend.


class TaskFailed(msgspec.Struct, frozen=True, tag=True):
    message: str
    is_busy: bool = False


TaskMessage = TaskStep | TaskDone | TaskFailed
