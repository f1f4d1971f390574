"""The server's settings. Each is a flag of `pptod serve`."""

from pydantic import Field

from pptod.files import Strict


class Settings(Strict):
    host: str = Field("127.0.0.1", description="the address to bind to")
    port: int = Field(8000, ge=0, lt=2**16, description="the port to listen on")
