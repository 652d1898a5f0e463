"""Settings, from command-line options and `TABGRANT_*` variables."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from platformdirs import user_data_path
from pydantic import AliasChoices, BeforeValidator, Field, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from companion.addresses import normalize_public_url
from companion.errors import SetupError

Port = Annotated[int, Field(ge=1, le=65535)]
AnyCase = BeforeValidator(lambda text: text.strip().lower() if isinstance(text, str) else text)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="TABGRANT_", env_ignore_empty=True, frozen=True)

    home: Path = Field(default_factory=lambda: user_data_path("tabgrant", appauthor=False))
    port: Port = 43119
    link_port: Port = 43120
    public_url: str | None = Field(None, validation_alias=AliasChoices("public_url", "tabgrant_public_url"))
    tunnel: Annotated[Literal["cloudflared", "ngrok", "tailscale", "none"] | None, AnyCase] = None
    extra_resources: Annotated[tuple[str, ...], NoDecode] = ()
    calls_per_minute: int = Field(600, ge=1)
    log_level: Annotated[Literal["debug", "info", "warning", "error"], AnyCase] = "info"

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().absolute()

    @field_validator("public_url")
    @classmethod
    def _as_pasted(cls, url: str | None) -> str | None:
        return normalize_public_url(url) if url and url.strip() else None

    @field_validator("extra_resources", mode="before")
    @classmethod
    def _split(cls, resources: object) -> object:
        return resources.replace(",", " ").split() if isinstance(resources, str) else resources

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.port == self.link_port:
            raise ValueError("the port and the link port must differ")
        if self.public_url and self.tunnel not in (None, "none"):
            raise ValueError("give a public URL or a tunnel, not both: the tunnel reports its own URL")
        return self


def load_settings(**options: Any) -> Settings:
    """Options left at None fall back to the environment."""
    # The two exclude each other, so either one, as an option, beats the other's variable.
    if options.get("public_url"):
        options["tunnel"] = options.get("tunnel") or "none"
    elif (options.get("tunnel") or "none").strip().lower() != "none":
        options["public_url"] = ""
    try:
        return Settings(**{name: value for name, value in options.items() if value is not None})
    except ValidationError as error:
        problem = error.errors()[0]
        name = " ".join(f" {part}".replace("_", "-") for part in problem["loc"])
        raise SetupError(f"Bad setting{name}: {problem['msg'].removeprefix('Value error, ')}") from None
