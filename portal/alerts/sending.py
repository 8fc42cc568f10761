"""The job that empties a corpus's outbox. Its threads only talk to the network."""

import logging
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from catalog.jobs.queue import NETWORK, Task
from catalog.jobs.running import Run
from portal.alerts import outbox
from portal.alerts.items import Undelivered
from portal.alerts.models import Message

SEND = Task("portal.alerts.sending.send_due", gettext_noop("Send alerts"), NETWORK)
LOOK = 0.5  # seconds between looks for new messages, while slow ones are under way
GATHERED = 20  # channels between two looks, so that a crowd's digests hold up no other alert

logger = logging.getLogger(__name__)


def request_sending() -> None:
    """Only reads while nothing is due."""
    channels = outbox.due_channels().values_list("profile__corpus", flat=True)
    messages = outbox.due_messages().values_list("channel__profile__corpus", flat=True)
    for corpus in {*channels.distinct(), *messages.distinct()}:
        SEND.request_routinely(corpus)


def send_due(run: Run) -> None:
    corpus, under_way = run.job.corpus_id, dict[Future[Undelivered | None], Message]()
    with ThreadPoolExecutor(sum(one.AT_A_TIME for one in outbox.CARRIERS.values())) as pool:
        try:
            while True:
                run.report()
                due = outbox.due_channels().filter(profile__corpus=corpus).order_by("-due")
                for channel in (gathered := list(due.values_list("pk", flat=True)[:GATHERED])):
                    outbox.gather(channel)
                for message in _claim(corpus, list(under_way.values())):
                    under_way[pool.submit(_attempt, message)] = message
                if not under_way and not gathered:
                    return
                for attempt in wait(under_way, 0 if gathered else LOOK, FIRST_COMPLETED).done:
                    outbox.settle(under_way.pop(attempt), attempt.result())
        finally:  # though the job was cancelled, what has arrived must not be sent again
            for attempt, message in under_way.items():
                outbox.settle(message, attempt.result())


def _claim(corpus: int, under_way: list[Message]) -> list[Message]:
    """Each kind has threads of its own, so a slow mail server holds up no webhook."""
    claimed = []
    for kind, carrier in outbox.CARRIERS.items():
        busy = [message.pk for message in under_way if message.channel.kind == kind]
        due = outbox.due_messages().filter(channel__profile__corpus=corpus, channel__kind=kind)
        # Those that have not failed yet go first.
        ids = due.exclude(pk__in=busy).order_by("attempts", "due").values_list("pk", flat=True)
        claimed += [outbox.claim(pk) for pk in ids[: carrier.AT_A_TIME - len(busy)]]
    return [message for message in claimed if message]


def _attempt(message: Message) -> Undelivered | None:
    with message.channel.for_its_reader():
        try:
            outbox.CARRIERS[message.channel.kind].send(message)
        except Undelivered as failure:
            return failure
        except Exception:  # as the job's error, it would stop others' alerts and show to editors
            logger.exception("Sending %s failed", message)
            return Undelivered(_("Sending failed; the administrator finds the cause in the log."))
    return None
