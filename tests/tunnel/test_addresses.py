import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.addresses import normalize_public_url


@pytest.mark.parametrize(
    "pasted",
    [
        "https://tabs.example.com",
        "https://tabs.example.com/",
        "https://tabs.example.com/mcp",
        "https://tabs.example.com/mcp/",
        "HTTPS://Tabs.Example.COM/MCP",
        " \thttps://tabs.example.com \r\n",
        "tabs.example.com",
        "tabs.example.com:443/mcp",
        '"https://tabs.example.com./"',
    ],
)
def test_a_public_url_is_accepted_as_people_paste_it(pasted):
    assert normalize_public_url(pasted) == "https://tabs.example.com"


def test_another_port_and_an_international_name_are_kept():
    assert normalize_public_url("Bücher.example:8443/") == "https://xn--bcher-kva.example:8443"


@pytest.mark.parametrize(
    ("pasted", "reason"),
    [
        ("http://tabs.example.com", "plain http would expose"),
        ("  ", "is empty"),
        ("https://", "must look like"),
        ("tabs example.com", "must look like"),
        ("https://tabs.example.com:99999", "must look like"),
        ("https://tabs.example.com:0", "port"),
        ("https://me:secret@tabs.example.com", "user name"),
        ("https://tabs.example.com/tabgrant/mcp", "no path"),
        ("https://tabs.example.com/?x=1", "no path"),
        ("http://localhost:43119", "your tunnel's address"),
        ("https://[::1]", "your tunnel's address"),
    ],
)
def test_an_unusable_public_url_is_refused_with_the_reason(pasted, reason):
    with pytest.raises(ValueError, match=reason):
        normalize_public_url(pasted)


@given(st.lists(st.sampled_from(["https://", "a.b", "É", "/mcp", ":8443", *' /:@[]"\\%.\n℀']), max_size=6))
def test_whatever_is_accepted_is_a_plain_origin_that_stays_as_it_is(pieces):
    try:
        origin = normalize_public_url("".join(pieces))
    except ValueError as error:
        assert str(error).startswith("the public URL")
    else:
        assert origin.isascii() and origin.count("/") == 2
        assert normalize_public_url(origin) == origin
