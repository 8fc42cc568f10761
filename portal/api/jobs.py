"""Background work: watching it, stopping it, and asking for training."""

from datetime import datetime
from typing import Any

from django.db import transaction
from ninja import Query
from pydantic import BaseModel, ConfigDict, Field

from catalog.clusters.starting import watchable
from catalog.jobs import models, queue
from engine.classify.settings import BadSetting, Settings, all_options
from portal.ahead import listed_jobs
from portal.api.access import EDITOR, Call
from portal.api.errors import blaming
from portal.api.paging import Page, Paging
from portal.api.routes import Routes
from portal.api.values import Given, Number, example, one, options_model
from portal.celery import dispatch
from portal.pipeline import ADVANCE, TRAIN, Publishing

TrainingOptions = options_model("TrainingOptions", all_options())

router = Routes("Jobs")


class Job(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    id: int
    title: str
    subject: str
    state: models.State
    done: int
    total: int
    result: dict[str, Any]
    error: str
    created: datetime
    started: datetime | None
    finished: datetime | None


class Training(Given):
    model_config = example(options={"method": "svm"})

    options: TrainingOptions = Field(default_factory=TrainingOptions)  # type: ignore[valid-type]
    publish: Publishing = "always"


def _visible(request: Call) -> Any:
    return watchable(request.user, listed_jobs(request.corpus))


def advance(request: Call) -> models.Job:
    """Have the pipeline catch up with a change."""
    job = ADVANCE.request(request.corpus.pk, request.user)
    transaction.on_commit(dispatch)
    return job


@router.get("/jobs", auth=EDITOR, response=Page[Job])
def list_jobs(request: Call, paging: Query[Paging]) -> Any:
    """The latest first."""
    found, cursor = paging.ordered(request, _visible(request), "-pk")
    return {"items": found, "next": cursor}


@router.get("/jobs/{job}", auth=EDITOR, response=Job)
def get_job(request: Call, job: Number) -> Any:
    return one(_visible(request), "job", pk=job)


@router.post("/jobs/{job}/cancel", auth=EDITOR, response=Job)
def cancel_job(request: Call, job: Number) -> Any:
    """What it has saved stays. A job that has ended is left as it is."""
    queue.cancel(_visible(request).filter(pk=job))
    return get_job(request, job)


@router.post("/trainings", auth=EDITOR, response={202: Job})
def start_training(request: Call, given: Training) -> Any:
    """Learn from the labels, with the options of `galpi train`."""
    with blaming("options", BadSetting):
        options = Settings.of(given.model_dump()["options"]).options()
    job = TRAIN.request(request.corpus.pk, request.user, options=options, publish=given.publish)
    dispatch()
    return job
