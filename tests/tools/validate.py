"""Usage: validate.py SCHEMA DOCUMENTS. Prints "valid" or "invalid" for each line of JSON."""

import json
import sys
from pathlib import Path

from jsonschema import Draft7Validator  # type: ignore[import-untyped, unused-ignore]


def main(schema_file: str, documents_file: str) -> None:
    schema = json.loads(Path(schema_file).read_bytes())
    Draft7Validator.check_schema(schema)
    validator = Draft7Validator(schema)
    for line in Path(documents_file).read_bytes().splitlines():
        print("valid" if validator.is_valid(json.loads(line)) else "invalid")


if __name__ == "__main__":
    main(*sys.argv[1:])
