from companion.cli.doctor import run_doctor
from companion.settings import Settings
from tests.clients.habits import CHATGPT


def test_a_client_behind_https_and_a_local_one_link_and_read_side_by_side(
    person, proxy, site, monkeypatch, capsys
):
    local = person.link("Local")
    hosted = person.link("Hosted", url=f"{proxy.origin}/mcp", verify=proxy.trust, trust_env=False)
    person.share(site.put("/both", "<title>Job</title><p>Remote, four days a week.</p>"))
    reads = [client.start("read_page") for client in (local, hosted)]
    assert all("four days a week" in read.result(30)["pages"][0]["text"] for read in reads)

    monkeypatch.setenv("SSL_CERT_FILE", str(proxy.authority))
    monkeypatch.setenv("no_proxy", "*")
    assert run_doctor(Settings(home=person.companion.home)) == 0
    passed = [line.split()[1] for line in capsys.readouterr().out.splitlines() if line.startswith("ok")]
    assert passed == [
        "Companion",
        "Public",
        "TLS",
        "Tunnel",
        "Discovery",
        "Challenge",
        "Extension",
        "Clients",
    ]


def test_a_token_stays_at_its_origin_and_survives_a_restart_with_a_stale_session_id(person, proxy, flow_at):
    hosted = flow_at(proxy.origin, CHATGPT).link()
    assert flow_at(person.companion.origin, CHATGPT).call(hosted.tokens["access_token"]).status_code == 401
    person.companion.restart()
    for path in ("/mcp", "/mcp/"):
        response = hosted.call(path=path, headers={"Mcp-Session-Id": "from-before-the-restart"})
        assert (response.status_code, response.json()["result"]["isError"]) == (200, False)
    assert hosted.refresh().status_code == 200
    person.wait_until_connected()
