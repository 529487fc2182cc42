"""Prints the name of each file in FOLDER that SCHEMA rejects.

Usage: validate.py SCHEMA FOLDER
"""

import json
import sys
from pathlib import Path

import jsonschema
import yaml
from referencing import Registry, Resource


def main(schema: Path, folder: Path) -> None:
    schemas = [json.loads(path.read_bytes()) for path in schema.parent.glob("*.json")]
    registry = Registry().with_resources((it["$id"], Resource.from_contents(it)) for it in schemas)
    root = json.loads(schema.read_bytes())
    validator = jsonschema.validators.validator_for(root)(root, registry=registry.crawl())
    for path in sorted(folder.iterdir()):
        if not validator.is_valid(yaml.safe_load(path.read_bytes())):
            print(path.name)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
