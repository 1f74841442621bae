"""The axe accessibility check, for any page that a Chromium test has open."""

from axe_playwright_python.sync_playwright import Axe

SERIOUS = ("serious", "critical")


def serious_faults(page, within="html", only=None):
    """`assert serious_faults(page) == []` prints each broken rule with the elements that break it."""
    options = {"resultTypes": ["violations"]} | ({"runOnly": [only]} if only else {})
    found = Axe().run(page, context=within, options=options).response["violations"]
    return [
        f"{rule['help']}: {node['html'][:200]} {node['failureSummary']}"
        for rule in found
        if rule["impact"] in SERIOUS
        for node in rule["nodes"]
    ]
