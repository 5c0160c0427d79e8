"""What the worker remembers across restarts."""

from datetime import datetime
from pathlib import Path

from pydantic import AwareDatetime, BaseModel, ValidationError

from osmleads.worker.ledger import Ledger
from osmleads_core.sidecar.errors import Refused, WrongCall


class State(BaseModel):
    # No month that was due up to then is still to be run.
    done_until: AwareDatetime
    # Counted before the month starts, since a worker that is killed counts nothing after.
    month_starts: int = 0
    # The troubles of `apply` that an alert has told.
    told: set[str] = set()
    # The ledger only grows, unless the sidecar is lost or restored.
    last_plan: int = 0
    last_decision: int = 0
    was_set_back: bool = False

    @classmethod
    def read(cls, file: Path, now: datetime) -> "State":
        """A new worker owes no month, so it leaves the first run to the person who sets it up."""
        if not file.exists():
            cls(done_until=now).save(file)
        try:
            return cls.model_validate_json(file.read_bytes())
        except ValidationError:
            raise WrongCall(
                f"{file} is damaged; remove it, and run `osmleads month` if one was missed."
            ) from None

    def follow(self, ledger: Ledger, file: Path) -> None:
        """Refuses for good once the ledger has gone back: it may hold approvals that were taken back since."""
        seen = (ledger.last_plan, ledger.last_decision)
        if not self.was_set_back and seen != (self.last_plan, self.last_decision):
            self.was_set_back = ledger.last_plan < self.last_plan or ledger.last_decision < self.last_decision
            self.last_plan, self.last_decision = seen
            self.save(file)
        if self.was_set_back:
            raise Refused(
                "The sidecar has lost plans or decisions, so nothing is run or written. Restore it if it is empty, "
                f"run `osmleads run --all` and check what is approved. Then remove {file}."
            )

    def close_month(self, now: datetime, file: Path) -> None:
        self.done_until, self.month_starts = now, 0
        self.save(file)

    def save(self, file: Path) -> None:
        draft = file.with_suffix(".new")
        draft.write_text(self.model_dump_json(indent=2))
        draft.replace(file)
