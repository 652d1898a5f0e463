"""Grants, as the extension pushes them. The companion checks them again but never makes one."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

MOST_GRANTS = 50
LONGEST_SECONDS = 60 * 60
CLOCK_SLACK_SECONDS = 5


class Grant(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    handle: str = Field(min_length=1, max_length=64)
    kind: Literal["page", "site"]
    title: str
    url: str
    origin: str
    origins: tuple[str, ...]
    audience: tuple[str, ...]
    expires_at: float
    document: int
    loading: bool

    def covers(self, connection_id: str, now: float) -> bool:
        return (
            connection_id in self.audience
            and self.origin in self.origins
            # The upper bound keeps a clock that was set back from stretching the grant without end.
            and 0 < self.expires_at - now <= LONGEST_SECONDS + CLOCK_SLACK_SECONDS
        )
