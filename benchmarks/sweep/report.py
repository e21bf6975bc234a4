"""The two sites' timings side by side, and what stands out in them."""

import statistics

LIMIT_MS, LOCK_MS, LINEAR = 200, 50, 13
WORK = ("downloads", "jobs", "commands")


def whole_cpu_ms(row):
    return row.get("projected_cpu_ms" if "cut_at" in row else "cpu_ms")


def growth(small, large, data_times):
    if whole_cpu_ms(small) and whole_cpu_ms(large):
        return whole_cpu_ms(large) / whole_cpu_ms(small)
    if small.get("step_ms") and "step_ms" in large:
        return data_times * large["step_ms"] / small["step_ms"]
    return None


def compare(found):
    """Each timing on the last site, with the first one's beside it; the dearest first."""
    small, large = found[min(found)], found[max(found)]
    kinds = {}
    for kind in ("pages", "downloads", "jobs", "commands"):
        rows = large.get(kind, {})
        for name, row in rows.items():
            before = small[kind].get(name, {}) if small is not large else {}
            if times := growth(before, row, max(found) / min(found)):
                row |= {"growth": round(times, 1), "small": before}
        kinds[kind] = dict(sorted(rows.items(), key=lambda pair: -pair[1].get("cpu_ms", 0)))
    return kinds


def summary(kinds):
    rows = {name: row for rows in kinds.values() for name, row in rows.items()}

    def over(figure, limit, among):
        return {name: row[figure] for name, row in among.items() if row.get(figure, 0) > limit}

    return {
        "timed": {kind: len(rows) for kind, rows in kinds.items()},
        f"pages_over_{LIMIT_MS}_ms": over("ms", LIMIT_MS, kinds["pages"]),
        f"first_calls_over_{LIMIT_MS}_ms": over("first_ms", LIMIT_MS, kinds["pages"]),
        f"locks_over_{LOCK_MS}_ms": over("lock_ms", LOCK_MS, rows),
        f"growth_over_{LINEAR}": over("growth", LINEAR, over_a_moment(rows)),
        "shown_again_with_errors": {
            name: row["form_errors"] for name, row in rows.items() if "form_errors" in row
        },
        "changed_nothing": [name for name, row in rows.items() if row.get("is_idle")],
        "failed": [
            name for name, row in rows.items() if "error" in row or row.get("status", 0) >= 500
        ],
    }


def over_a_moment(rows):
    """A ratio of a few milliseconds is noise."""
    return {name: row for name, row in rows.items() if row.get("cpu_ms", 0) > LOCK_MS}


def listed(rows, figure, unit, *, over=0, most=None):
    found = [(row[figure], name) for name, row in rows.items() if row.get(figure, 0) > over]
    return [f"    {value:,} {unit}  {name}" for value, name in sorted(found, reverse=True)[:most]]


def pages_in_words(pages):
    times = [row["ms"] for row in pages.values()]
    yield f"  {len(times):,} requests, median {statistics.median(times):.1f} ms."
    slow = listed(pages, "ms", "ms", over=LIMIT_MS)
    yield from (f"  Over {LIMIT_MS} ms when repeated: {len(slow)}", *slow)
    others = {name: row for name, row in pages.items() if row["ms"] <= LIMIT_MS}
    slow = listed(others, "first_ms", "ms", over=LIMIT_MS)
    yield from (f"  Over {LIMIT_MS} ms on the first call only: {len(slow)}", *slow)


def in_words(found):
    """After `compare`, which adds the growth."""
    for items, site in sorted(found.items()):
        yield f"\n{items:,} items, {site['rows']['Answer']:,} answers"
        if site.get("pages"):
            yield from pages_in_words(site["pages"])
        for kind in filter(site.get, WORK):
            cut = sum("cut_at" in row for row in site[kind].values())
            yield f"  {len(site[kind])} {kind}, {cut} cut short. Most CPU, then most memory:"
            yield from listed(site[kind], "cpu_ms", "ms", most=3)
            yield from listed(site[kind], "peak_mb", "MB", most=3)
    kinds = {kind: site.get(kind, {}) for kind in ("pages", *WORK)}
    for kind, rows in kinds.items():
        if grown := listed(over_a_moment(rows), "growth", "times", most=3):
            yield from (f"Largest growth for ten times the data, of {kind} over 50 ms:", *grown)
    gaps = summary(kinds)
    yield f"Failed: {', '.join(gaps['failed']) or 'none'}"
    yield f"Forms shown again with errors: {len(gaps['shown_again_with_errors'])}"
    yield from (f"    {name}: {why}" for name, why in gaps["shown_again_with_errors"].items())
    yield f"Meant to change something, and did not: {', '.join(gaps['changed_nothing']) or 'none'}"
    yield f"Untimed: {len(site['untimed'])}"
    yield from (f"    {name}: {why}" for name, why in site["untimed"].items())
