"""Writing the files in tests/fixtures. Run any make_*.py from this directory to renew its file."""

import json
from pathlib import Path
from urllib.parse import urlencode

import mpmath as mp


def case(page, inputs, values):
    """A link with the keys that its page must show. None marks a key that must be absent."""
    text = {key: None if value is None else full(value) for key, value in values.items()}
    return {"link": f"{page}?{urlencode(inputs)}", "values": text}


def full(value):
    return mp.nstr(value, 17) if isinstance(value, mp.mpf) else repr(float(value))


def write(name, rows):
    lines = ",\n".join(json.dumps(row, separators=(",", ":")) for row in rows)
    (Path(__file__).parent.parent / "fixtures" / f"{name}.json").write_text(f"[\n{lines}\n]\n")
