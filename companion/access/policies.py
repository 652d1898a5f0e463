"""Allow, Ask and Block, for each tool."""

from collections.abc import Iterable
from enum import StrEnum


class Tool(StrEnum):
    LIST_TABS = "list_tabs"
    READ_PAGE = "read_page"
    FIND_IN_PAGE = "find_in_page"
    BRIDGE_STATUS = "bridge_status"


class Policy(StrEnum):
    """From loosest to strictest."""

    ALLOW = "allow"
    ASK = "ask"
    BLOCK = "block"


Policies = dict[Tool, Policy]


def strictest(policies: Iterable[Policy]) -> Policy:
    return max(policies, key=list(Policy).index)


def changed(policies: Policies, tool: Tool, policy: Policy) -> Policies:
    """Tightening read tightens find with it, since repeated finds could rebuild the page."""
    result = policies | {tool: policy}
    if tool is Tool.READ_PAGE and strictest([policy, policies[tool]]) is not policies[tool]:
        result[Tool.FIND_IN_PAGE] = strictest([policy, policies[Tool.FIND_IN_PAGE]])
    return result


def governing(policies: Policies, tool: Tool, *, every_tab: bool) -> Policy:
    """A call that covers every tab also reveals the list of tabs."""
    return strictest([policies[tool], policies[Tool.LIST_TABS]]) if every_tab else policies[tool]
