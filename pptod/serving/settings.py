"""The server's settings. Each is a flag of `pptod serve`."""

from pydantic import Field

from pptod.cores import core_count
from pptod.files import Strict


class Settings(Strict):
    host: str = Field("127.0.0.1", description="the address to bind to; any but loopback needs PPTOD_TOKEN")
    port: int = Field(8000, ge=0, lt=2**16, description="the port to listen on; 0 takes a free one")
    customers: bool = Field(True, description="with PPTOD_TOKEN set, whether people without it may chat: yes or no")
    expire_hours: float | None = Field(
        None, gt=0, allow_inf_nan=False, description="delete a conversation once it has been idle this long"
    )
    queue: int = Field(128, ge=1, description="the most messages in hand at once; more are answered with 429")
    batch_size: int = Field(16, ge=1, description="the most turns that the model takes at once")
    batch_wait_ms: float = Field(5, ge=0, le=1000, description="how long a busy server waits for a batch to fill")
    model_workers: int = Field(core_count(), ge=1, le=1024, description="how many batches may run side by side")
