"""URL cleaning is plain JavaScript, so Node runs it."""

import json
import random
import string
import subprocess
from pathlib import Path

MODULE = (Path(__file__).parents[2] / "firefox/core/urls.js").as_uri()
SCRIPT = f"""
import {{ readFileSync }} from "node:fs";
import {{ cleanUrl }} from {json.dumps(MODULE)};
console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(cleanUrl)));
"""
SITE = "https://jobs.test"
KEPT = [
    "/jobs/view/4012345678/",
    "/jobs/search?currentJobId=4012345678&keywords=data+engineer&start=25",
    "/viewjob?jk=1a2b3c4d5e6f7a8b",
    "/careers?gh_jid=5512345&page=2",
    "/watch?v=aB3dE5gH7jK",
    "/blog/2026/10/what-we-learned-from-100-interviews-in-q3",
    "/wiki/Z%C3%BCrich_(city)",
    "/docs/api/XMLHttpRequestEventTarget",
    "/login/help",
    "/@kim/moving-to-postgres-1a2b3c4d5e6f",
    "/job/Berlin/Senior-iOS-Engineer_R0012345",
]
CLEANED = {
    "/a?id=7&utm_source=x&gclid=y&trk=z&refId=r&trackingId=t#part": "/a?id=7",
    "/a?access_token=x&Password=y&apiKey=z&code=1&state=2&sig=3&X-Amz-Signature=4&%74oken=5": "/a",
    "/a?x=9fK2mQ7pL0zR4tY8&to=kim%40mail.test&next=%2Fb%3Ftoken%3Dx": "/a",
    "/url?q=https%3A%2F%2Fme%3Apw%40ats.test%2Fjob%2F7%3Ftoken%3Dx%23y&usg=z": "/url?q=https://ats.test/job/7",
    "/go?url=https://ats.test/reset/839201": "/go?url=https://ats.test/reset/REDACTED",
    "/a;jsessionid=ABC/b": "/a/b",
    "/reset-password/839201": "/reset-password/REDACTED",
    "/d/1BxiM7s0XRA5nFMdKvBdBZjgm3UqptlbsOg/edit": "/d/REDACTED/edit",
    "/s/3f2b8c1e-7a4d-4e9b-b6f0-52c9d1e8a7f3": "/s/REDACTED",
    "/t/eyJhbGciOiJIUzI1NiJ9.e30.abc": "/t/REDACTED",
}
OTHERS = {
    "https://kim:secret@jobs.test:8443/": "https://jobs.test:8443/",
    "mailto:jobs@jobs.test?body=secret": "mailto:jobs@jobs.test",
    "javascript:open('secret')": "",
    "data:text/plain,secret": "",
    "not a url": "",
}


def clean(urls):
    command = ["node", "--input-type=module", "-e", SCRIPT]
    return json.loads(
        subprocess.run(command, input=json.dumps(urls), capture_output=True, text=True, check=True).stdout
    )


def test_urls_keep_short_ids_and_lose_secrets_and_trackers():
    expected = (
        {SITE + path: SITE + path for path in KEPT}
        | {SITE + a: SITE + b for a, b in CLEANED.items()}
        | OTHERS
    )
    assert dict(zip(expected, clean(list(expected)), strict=True)) == expected


def test_random_keys_never_survive_under_any_name():
    chance = random.Random(1)
    alphabets = (
        string.hexdigits[:16],
        string.ascii_letters + string.digits,
        string.ascii_letters + string.digits + "-_",
    )
    keys = ["".join(chance.choices(chance.choice(alphabets), k=chance.randint(22, 64))) for _ in range(2000)]
    cleaned = clean([f"{SITE}/x/{key}?id={key}&{key}" for key in keys])
    assert [key for key, url in zip(keys, cleaned, strict=True) if key in url] == []


def test_cleaning_any_text_is_bounded():
    chance = random.Random(2)
    pieces = [*"/?&=#%;@:.+-_ aZ9é", "%2F", "%zz", "token", "a" * 700]
    once = clean([SITE + "/" + "".join(chance.choices(pieces, k=chance.randint(0, 30))) for _ in range(2000)])
    assert max(map(len, once)) < 1100 and not any("#" in url for url in once)
