"""Settings for django-unfold, which gives the admin its look."""

from django.templatetags.static import static

TEAL = {
    "50": "#effaf8",
    "100": "#d3f2ed",
    "200": "#a8e4db",
    "300": "#72cfc4",
    "400": "#41b3a8",
    "500": "#2aa79c",
    "600": "#0f766e",
    "700": "#115e59",
    "800": "#134e4a",
    "900": "#123f3c",
    "950": "#042f2e",
}

UNFOLD = {
    "SITE_TITLE": "Aradus",
    "SITE_HEADER": "Aradus",
    "SITE_SUBHEADER": lambda request: getattr(request, "organization", None),
    "SITE_SYMBOL": "anchor",
    "SITE_URL": None,
    "SITE_FAVICONS": [{"rel": "icon", "type": "image/svg+xml", "href": lambda _: static("console/icon.svg")}],
    "SHOW_HISTORY": False,
    "SHOW_VIEW_ON_SITE": False,
    "COLORS": {"primary": TEAL},
    "STYLES": [
        lambda _: static("console/console.css"),
        lambda _: static("console/review.css"),
        lambda _: static("console/workbook.css"),
    ],
    "ACCOUNT": {
        "navigation": [
            {"title": "Switch organization", "link": "/organizations/"},
            {"title": "Password", "link": "/account/password/"},
            {"title": "Two-factor sign-in", "link": "/account/two-factor/"},
        ]
    },
}
