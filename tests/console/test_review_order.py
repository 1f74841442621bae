from tests.support.office import pdf


def test_the_values_that_nobody_is_asked_about_come_before_the_side_panels(office):
    item = office.take_in(pdf())
    shown = office.console().get(f"/pipeline/workitem/{item.id}/").text
    assert shown.index("Accepted values") < shown.index("Evidence pack and legal holds")
