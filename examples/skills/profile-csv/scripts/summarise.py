#!/usr/bin/env python3
"""Prints a JSON summary of each column of a CSV file that has a header."""

import argparse
import csv
import json
import math
from collections import Counter
from typing import Optional


def number(text: str) -> Optional[float]:
    try:
        value = float(text)
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def describe(name: str, values: Counter[str]) -> dict[str, object]:
    empty = values.pop("", 0)
    numbers = {text: value for text in values if (value := number(text)) is not None}
    return {
        "name": name,
        "empty": empty,
        "distinct": len(values),
        "numeric": sum(values[text] for text in numbers),
        "min": min(numbers.values(), default=None),
        "max": max(numbers.values(), default=None),
        "commonest": values.most_common(3),
        "some_text": [text for text in values if text not in numbers][:3],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--delimiter", default=",")
    parser.add_argument("--encoding", default="utf-8-sig")
    args = parser.parse_args()

    with open(args.file, newline="", encoding=args.encoding) as file:
        reader = csv.reader(file, delimiter=args.delimiter)
        header = next(reader, [])
        columns: list[Counter[str]] = [Counter() for _ in header]
        rows, ragged = 0, []
        for row in filter(None, reader):
            rows += 1
            if len(row) != len(header):
                ragged.append(reader.line_num)
            for column, value in zip(columns, row):
                column[value.strip()] += 1

    summary = {
        "rows": rows,
        "ragged_rows": len(ragged),
        "first_ragged_lines": ragged[:10],
        "columns": [describe(name, values) for name, values in zip(header, columns)],
    }
    print(json.dumps(summary, indent=2, ensure_ascii=False))


if __name__ == "__main__":
    main()
