"""What the worker remembers across restarts."""

from datetime import datetime
from pathlib import Path

from pydantic import AwareDatetime, BaseModel, ValidationError

from osmleads_core.sidecar.errors import WrongCall


class State(BaseModel):
    # No month that was due up to then is still to be run.
    done_until: AwareDatetime
    # Counted before the month starts, since a worker that is killed counts nothing after.
    month_starts: int = 0
    # The troubles of `apply` that an alert has told.
    told: set[str] = set()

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

    def close_month(self, now: datetime, file: Path) -> None:
        self.done_until, self.month_starts = now, 0
        self.save(file)

    def save(self, file: Path) -> None:
        draft = file.with_suffix(".new")
        draft.write_text(self.model_dump_json(indent=2))
        draft.replace(file)
