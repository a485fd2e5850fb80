"""Writes a memory with the official Python SDK, on a token from workload identity federation.

Usage: federation.py BASE_URL ORGANIZATION_ID RULE_ID WORKSPACE_ID

The server must be a fake on a loopback address. The store's id is printed.
"""

import sys

import anthropic

from loopback import http_client, require_loopback


def main(arguments: list[str]) -> None:
    if len(arguments) != 4:
        sys.exit("usage: federation.py BASE_URL ORGANIZATION_ID RULE_ID WORKSPACE_ID")
    base_url, organization_id, rule_id, workspace_id = arguments
    require_loopback(base_url)
    credentials = anthropic.WorkloadIdentityCredentials(
        identity_token_provider=lambda: "made-up-identity-token",
        federation_rule_id=rule_id,
        organization_id=organization_id,
        workspace_id=workspace_id,
        http_client=http_client(),
    )
    with anthropic.Anthropic(
        base_url=base_url, credentials=credentials, http_client=http_client()
    ) as client:
        stores = client.beta.memory_stores
        store = stores.create(name="Federated")
        stores.memories.create(store.id, path="/note.md", content="Written on a token")
    print(store.id)


if __name__ == "__main__":
    main(sys.argv[1:])
