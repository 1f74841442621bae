import pymupdf
import pytest
from playwright.sync_api import expect

from pipeline.inbox.models import WorkItem
from pipeline.runs.case import Case
from tests.support.office import pdf
from tests.support.server import eventually


class Desk:
    """The review screen, worked as a clerk would."""

    def __init__(self, page, office):
        self.page, self.office, self.contents = page, office, {}

    def take_in(self, content=None, **paper):
        """By default the total is misprinted, so that the sums are flagged."""
        content = content or pdf(**{"misprint": "total", **paper})
        item = self.office.receive(content)
        self.contents[item.id] = content
        read = WorkItem.objects.filter(id=item.id, status__in=["awaiting_review", "submitted"])
        return eventually(read.first)

    def open(self, item=None, **paper):
        self.item = item or self.take_in(**paper)
        self.page.goto(f"/pipeline/workitem/{self.item.id}/")
        expect(self.page.locator("#progress")).not_to_be_empty()
        return self.item

    def field(self, name):
        return self.page.locator(f"#field-{name}")

    def notes(self, name):
        return self.page.locator(f"#notes-{name}")

    def cell(self, row, column):
        return self.page.locator(f"input[data-shows='line_items.{row}.{column}']")

    def column(self, name):
        cells = self.page.locator(f"input[data-shows^='line_items.'][data-shows$='.{name}']")
        return cells.evaluate_all("(cells) => cells.map((each) => each.value)")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def printed(self, text, index=0):
        """Where the PDF itself says that the text is, as fractions of its first page."""
        sheet = pymupdf.open(stream=self.contents[self.item.id])[0]
        left, top, right, bottom = sheet.search_for(text)[index]
        width, height = sheet.rect.width, sheet.rect.height
        return left / width, top / height, right / width, bottom / height

    def on_screen(self, x, y):
        """A probe in the picture's own frame, so that zoom and rotation are the browser's sums and not ours."""
        return self.page.evaluate(
            """([x, y]) => {
                const probe = document.querySelector(".leaf").appendChild(document.createElement("i"));
                probe.style.cssText = `position:absolute;left:${x * 100}%;top:${y * 100}%`;
                const frame = document.querySelector(".pages").getBoundingClientRect();
                const at = () => probe.getBoundingClientRect();
                const { x: across, y: down } = at();
                if (down < frame.top || down > frame.bottom - 20 || across < frame.left || across > frame.right - 20)
                    probe.scrollIntoView({ block: "center", inline: "center" });
                const found = [at().x, at().y];
                probe.remove();
                return found;
            }""",
            [x, y],
        )

    def click(self, text, index=0):
        left, top, right, bottom = self.printed(text, index)
        self.page.mouse.click(*self.on_screen((left + right) / 2, (top + bottom) / 2))

    def drag(self, first, last):
        (left, top, right, _), (other_left, _, other_right, bottom) = first, last
        end = (max(right, other_right) + 0.005, bottom)
        self.on_screen(*end)
        self.page.mouse.move(*self.on_screen(min(left, other_left) - 0.005, top))
        self.page.mouse.down()
        self.page.mouse.move(*self.on_screen(*end), steps=3)
        self.page.mouse.up()

    def submit(self):
        with self.page.expect_navigation():
            self.page.locator("#submit").click()

    def stored(self, name):
        return Case(WorkItem.objects.get(id=self.item.id)).fields[name]


@pytest.fixture
def desk(page, office):
    office.know_the_usual_parties()
    return Desk(page, office)
