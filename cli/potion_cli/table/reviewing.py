"""A finished game's review, worked out once while the table goes on."""

import threading
import time
from string import Template

from potion_agents.studies.review import review
from potion_cli.table.mistakes import review_page
from potion_cli.table.page import page_file
from potion_cli.table.session import Session


class BackgroundReview(threading.Thread):
    """A daemon thread, so that Ctrl-C doesn't wait for it. Ending without a `page` is failure."""

    def __init__(self, session: Session) -> None:
        super().__init__(daemon=True)
        self._record, self._seat, self._began = session.record, session.seat, time.monotonic()
        self._reports, self.page = [(0, 0)], ""
        self.start()

    def run(self) -> None:
        found = review(self._record, self._seat, on_progress=lambda *now: self._reports.append(now))
        self.page = review_page(self._record, found)

    def progress_page(self) -> str:
        done, total = self._reports[-1]
        return Template(page_file("progress.html")).substitute(
            bar=f'value="{done}" max="{total}"' * bool(total),
            count=f"{done} of {total} weighed" if total else "Starting",
            seconds=round(time.monotonic() - self._began),
        )
