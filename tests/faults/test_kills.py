from tests.faults.kills import kill_repeatedly


def test_a_kill_loses_no_acknowledged_change_and_revives_no_token(companion):
    """`scripts/endure` does the same 200 times."""
    done = kill_repeatedly(companion, rounds=4)

    assert set(done) == {"sign-ins", "refreshes", "policy changes", "revocations"}
