import re
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_every_capability_names_a_test_that_exists():
    rows = re.findall(r"^\| (?!capability \|).*", (ROOT / "docs/capabilities.md").read_text(), re.MULTILINE)
    assert rows
    for row in rows:
        file, name = re.search(r"`(\S+\.py)::(\w+)`", row).groups()
        assert f"def {name}(" in (ROOT / "tests" / file).read_text(), row


def test_every_page_is_in_the_readme_and_every_link_leads_somewhere():
    readme = ROOT / "README.md"
    for page in (ROOT / "docs").rglob("*.md"):
        assert f"({page.relative_to(ROOT)})" in readme.read_text()
    for page in [readme, *(ROOT / "docs").rglob("*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
