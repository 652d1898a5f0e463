"""How each vendor's program is started, and what its output means."""

import os
from dataclasses import dataclass


@dataclass(frozen=True)
class Program:
    arguments: tuple[str, ...]
    """`{port}` stands for the public listener's port."""
    url_pattern: str
    """Its first group is the public URL."""
    download: str
    troubles: dict[str, str]
    """A pattern in the output, and the fix. Each is final, even where the program would wait or retry."""


PROGRAMS = {
    "cloudflared": Program(
        # Ingress rules in a configuration file would override --url, and an update would restart
        # the program under a new name.
        arguments=("tunnel", "--config", os.devnull, "--no-autoupdate", "--url", "http://127.0.0.1:{port}"),
        url_pattern=r"\|\s+(https://[a-z0-9-]+\.trycloudflare\.com)\s",
        download="https://developers.cloudflare.com/cloudflare-one/connections/connect-networks/downloads/",
        troubles={
            r"failed to request quick Tunnel": "cloudflared cannot reach Cloudflare. Check your connection.",
            r"failed to unmarshal quick Tunnel|429 Too Many Requests": (
                "Cloudflare refused a new quick tunnel. Try again in a few minutes, or use another tunnel."
            ),
        },
    ),
    "ngrok": Program(
        # Inspection would keep tokens and page text for any local program to read on port 4040.
        arguments=("http", "127.0.0.1:{port}", "--inspect=false", "--log=stdout", "--log-format=json"),
        url_pattern=r'^(?=.*"msg":"started tunnel").*"url":"(https://[^"]+)"',
        download="https://ngrok.com/download",
        troubles={
            r"ERR_NGROK_(4018|105|107)\b": (
                "ngrok is not logged in. Copy your token from "
                "https://dashboard.ngrok.com/get-started/your-authtoken "
                "and run `ngrok config add-authtoken TOKEN`."
            ),
            r"ERR_NGROK_(108|334)\b": "Another ngrok already uses this account's address. Stop it first.",
            r"ERR_NGROK_12[01]\b": "This ngrok is too old for your account. Run `ngrok update`.",
        },
    ),
    "tailscale": Program(
        # Without --bg the funnel ends with the program.
        arguments=("funnel", "{port}"),
        url_pattern=r"^(https://[a-z0-9.-]+\.ts\.net)\b",
        download="https://tailscale.com/download",
        troubles={
            r"Logged out|Tailscale is stopped|NeedsLogin": "Tailscale is not logged in. Run `tailscale up`.",
            r"(?i)failed to connect to local tailscale": (
                "Tailscale is not running. Start the Tailscale app or the tailscaled service."
            ),
            r"https://login\.tailscale\.com/f/[\w?=&/-]+": (
                r"Funnel is not enabled for this computer. Enable it at \g<0> and start again."
            ),
            r"Funnel not available": (
                "Funnel is not enabled on your tailnet. See https://tailscale.com/kb/1223/funnel."
            ),
            r"Access denied": (
                "Tailscale does not let this user open a funnel. Run `sudo tailscale set --operator=$USER`."
            ),
            r"listener already exists": (
                "Tailscale already serves something on port 443. See `tailscale funnel status`."
            ),
        },
    ),
}
