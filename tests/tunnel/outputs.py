"""What each tunnel program prints when it starts, in the shape that its source or documentation gives."""

import json
import os


def cloudflared(url):
    lines = [
        f"ERR Configuration file {os.devnull} was empty",
        "INF The terms are at https://www.cloudflare.com/website-terms/ for quick tunnels",
        "INF Requesting new quick Tunnel on trycloudflare.com...",
        "INF |  Your quick Tunnel has been created!  |",
        f"INF |  {url}    |",
    ]
    return "\n".join(f"2027-01-02T10:00:00Z {line}" for line in lines)


def ngrok_line(**fields):
    return json.dumps(fields, separators=(",", ":"), sort_keys=True)


def ngrok(url):
    return "\n".join(
        [
            ngrok_line(lvl="info", msg="open config file", err=None),
            ngrok_line(lvl="info", msg="update available", url="https://ngrok.com/download"),
            ngrok_line(lvl="info", msg="started tunnel", addr="http://127.0.0.1:43119", url=url),
        ]
    )


def tailscale(url):
    return f"Available on the internet:\n\n{url}/\n|-- proxy http://127.0.0.1:43119\n\nPress Ctrl+C to exit."
