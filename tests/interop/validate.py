"""Checks bodies against an OpenAPI 3.0 document, as it is written, with openapi-schema-validator.

Usage: validate.py SPEC EXCHANGES

EXCHANGES is a JSON file with a list of objects, each with `operation`, `request` (null for no
body), `status` and `reply`. The output is a JSON list with one line for each fault.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from jsonschema import ValidationError
from jsonschema.protocols import Validator
from jsonschema.validators import extend
from openapi_schema_validator import OAS30Validator, oas30_format_checker

Json = dict[str, Any]


def declared_properties(
    validator: Validator, properties: Json, instance: object, schema: Json
) -> Iterator[ValidationError]:
    """The standard check, and one more, without which a misspelt optional field would pass."""
    yield from OAS30Validator.VALIDATORS["properties"](validator, properties, instance, schema)
    if isinstance(instance, dict):
        for key in sorted(instance.keys() - properties.keys()):
            yield ValidationError(f"{key!r} is not declared")


StrictValidator = extend(OAS30Validator, {"properties": declared_properties})


def find_operation(spec: Json, operation_id: str) -> Json:
    for path in spec["paths"].values():
        for operation in path.values():
            if isinstance(operation, dict) and operation["operationId"] == operation_id:
                return operation
    sys.exit(f"error: the spec has no operation {operation_id}")


def body_faults(spec: Json, holder: Json, body: object) -> Iterator[str]:
    """`holder` is a request body or a response, or a reference to one."""
    if "$ref" in holder:
        _, _, section, name = holder["$ref"].split("/")
        holder = spec["components"][section][name]
    # The components go along so that the schema's references resolve.
    schema = {**holder["content"]["application/json"]["schema"], "components": spec["components"]}
    for error in StrictValidator(schema, format_checker=oas30_format_checker).iter_errors(body):
        yield f"{error.json_path}: {error.message}"


def exchange_faults(spec: Json, exchange: Json) -> Iterator[str]:
    name, status = exchange["operation"], str(exchange["status"])
    operation = find_operation(spec, name)
    if exchange["request"] is not None:
        for fault in body_faults(spec, operation["requestBody"], exchange["request"]):
            yield f"{name} request {fault}"
    response = operation["responses"].get(status) or operation["responses"]["default"]
    for fault in body_faults(spec, response, exchange["reply"]):
        yield f"{name} {status} {fault}"


def main(arguments: list[str]) -> None:
    if len(arguments) != 2:
        sys.exit("usage: validate.py SPEC EXCHANGES")
    spec_file, exchanges_file = arguments
    spec: Json = yaml.safe_load(Path(spec_file).read_bytes())
    faults: list[str] = []
    for exchange in json.loads(Path(exchanges_file).read_bytes()):
        faults.extend(exchange_faults(spec, exchange))
    print(json.dumps(faults))


if __name__ == "__main__":
    main(sys.argv[1:])
