import os
from threading import Thread

from django.core.wsgi import get_wsgi_application

from engine.warmup import warm_up_search

os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
application = get_wsgi_application()
Thread(target=warm_up_search, daemon=True).start()
