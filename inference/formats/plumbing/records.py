"""Finding the records in JSON that someone wrote for their own ends, with pandas or by hand."""

from typing import Any

from inference.formats.plumbing.columns import id_candidates, text_candidates

# A record, and its key where the file names its records.
Keyed = tuple[str | None, Any]


def records_in(whole: Any, text_column: str | None) -> list[Keyed]:
    """A list of records, an object that wraps one, or a table by columns or by keys. Anything else is one record.

    >>> records_in({"text": {"a": "Fever."}, "ward": {"a": 3}}, None)
    [('a', {'text': 'Fever.', 'ward': 3})]
    """
    if isinstance(whole, list):
        return [(None, record) for record in whole]
    if not isinstance(whole, dict):
        return [(None, whole)]
    texts = [whole[name] for name in text_candidates(list(whole), text_column)]
    if any(isinstance(text, str) for text in texts):
        return [(None, whole)]
    match whole:
        case {"columns": list(names), "data": list(rows)} if _all(list, rows):
            records = [dict(zip(map(str, names), row, strict=False)) for row in rows]
            index = whole.get("index")
            return _named(index if isinstance(index, list) and len(index) == len(rows) else None, records)
        case {"documents": list(records)}:
            return records_in(records, text_column)
        case {"data": dict(data)} if text_candidates(list(data), text_column):  # One Label Studio task.
            return [(None, whole)]
    lists = [value for value in whole.values() if isinstance(value, list) and value and _all(dict, value)]
    # With an id, it is itself a record, and the list may be its comments.
    if len(lists) == 1 and all(text is lists[0] for text in texts) and not id_candidates(list(whole), None):
        return records_in(lists[0], text_column)
    return _table(whole, texts) or [(None, whole)]


def _table(whole: dict[str, Any], texts: list[Any]) -> list[Keyed]:
    values = list(whole.values())
    if texts and _all(list, values) and len(set(map(len, values))) == 1:
        return _named(None, [dict(zip(whole, row, strict=True)) for row in zip(*values, strict=True)])
    if not _all(dict, values):
        return []
    if texts or (values and _counted(list(values[0]))):
        rows: dict[str, dict[str, Any]] = {}
        for name, column in whole.items():
            for key, value in column.items():
                rows.setdefault(key, {})[name] = value
        return _named(list(rows), list(rows.values()))
    return _named(list(whole), values)


def _named(keys: list[Any] | None, records: list[Any]) -> list[Keyed]:
    """The row numbers of pandas name nothing: every file has the same."""
    if keys is None or _counted(keys):
        return [(None, record) for record in records]
    return [(str(key), record) for key, record in zip(keys, records, strict=True)]


def _counted(keys: list[Any]) -> bool:
    return bool(keys) and all(str(key) == str(number) for number, key in enumerate(keys))


def _all(kind: type, values: list[Any]) -> bool:
    return all(isinstance(value, kind) for value in values)
