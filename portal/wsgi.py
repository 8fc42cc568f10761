import gc
import os
from threading import Thread
from typing import Any

from django.core.wsgi import get_wsgi_application

from engine.warmup import warm_up_search

os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
_django = get_wsgi_application()

from catalog.search.index import releasing  # noqa: E402  (its models need Django set up)


def application(environment: dict[str, Any], start: Any) -> Any:
    with releasing():
        return _django(environment, start)


def _warm_up() -> None:
    import portal.urls  # noqa: F401

    warm_up_search()
    gc.freeze()  # so that collecting often, which keeps the process small, costs little
    gc.set_threshold(5000, 5, 5)


Thread(target=_warm_up, daemon=True).start()
