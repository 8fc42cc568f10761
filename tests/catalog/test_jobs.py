import errno
from datetime import timedelta

import pytest
from django.utils import timezone

from catalog.corpus.models import Corpus
from catalog.jobs import holders, queue
from catalog.jobs.models import Job
from catalog.jobs.running import Interrupted, JobError, finish, run

WORK = queue.Task(f"{__name__}.work", "Work", queue.SHORT)


def lapse():
    Job.objects.update(lease_until=timezone.now() - timedelta(minutes=1))
    queue.sweep()


def take_over():
    lapse()
    Job.objects.update(state="running", holder=None)


def fail(error):
    raise error


MISHAPS = {
    "none": lambda: None,
    "cancelled": lambda: queue.cancel(Job.objects.all()),
    "taken over": take_over,
    "explained": lambda: fail(JobError("Add some labels.")),
    "crashed": lambda: fail(KeyError("oops")),
    "no room": lambda: fail(OSError(errno.ENOSPC, "No space left on device")),
    "interrupted": lambda: fail(KeyboardInterrupt()),
}


def work(run, mishap="none", mark="x"):
    MISHAPS[mishap]()
    with run.saving():
        corpus = Corpus.objects.get()
        corpus.description += mark
        corpus.save()


def saved():
    return Corpus.objects.get().description


def test_a_message_delivered_twice_does_the_work_once(desk):
    job = WORK.request(desk.corpus.pk)
    assert (run(job.pk), run(job.pk), saved()) == (True, False, "x")


def test_jobs_of_a_kind_run_in_order_and_equal_ones_only_once(desk):
    jobs = [WORK.request(desk.corpus.pk, mark=mark) for mark in "aab"]
    assert not run(jobs[-1].pk)
    assert (finish(jobs[-1]).state, saved()) == ("done", "ab")


@pytest.mark.parametrize(
    ("mishap", "state", "error"),
    [
        ("cancelled", "cancelled", ""),
        ("taken over", "running", ""),
        ("explained", "failed", "Add some labels."),
        ("crashed", "failed", "KeyError('oops')"),
    ],
)
def test_a_job_that_is_stopped_saves_nothing_more(desk, mishap, state, error):
    run(WORK.request(desk.corpus.pk, mishap=mishap).pk)
    assert (Job.objects.values_list("state", "error").get(), saved()) == ((state, error), "")


def test_ctrl_c_hands_the_job_back(desk):
    with pytest.raises(KeyboardInterrupt):
        run(WORK.request(desk.corpus.pk, mishap="interrupted").pk)
    assert Job.objects.get().state == "waiting"


def test_a_dead_workers_job_is_requeued_but_not_for_ever(desk):
    WORK.request(desk.corpus.pk)
    states = []
    for _ in range(queue.MOST_LAPSES + 1):
        Job.objects.update(state="running")
        lapse()
        states.append(Job.objects.get().state)
    assert states == ["waiting"] * queue.MOST_LAPSES + ["failed"]
    queue.resume(Job.objects.all())
    assert finish(Job.objects.get()).state == "done"


def test_a_job_that_meets_a_full_disk_waits_and_says_why(desk):
    with pytest.raises(Interrupted, match="disk is full"):
        run(WORK.request(desk.corpus.pk, mishap="no room").pk)
    assert Job.objects.values_list("state", "error").get() == ("waiting", "The disk is full.")


def test_a_job_is_free_as_soon_as_its_process_is_gone_and_not_before(desk):
    WORK.request(desk.corpus.pk)
    with pytest.raises(SystemExit), holders.holding() as holder:
        lease = timezone.now() + timedelta(hours=1)
        Job.objects.update(state="running", holder=holder, lease_until=lease)
        holders.recover()
        assert Job.objects.get().state == "running"
        raise SystemExit
    holders.recover()
    assert Job.objects.get().state == "waiting"
