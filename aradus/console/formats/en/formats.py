# A month's name leaves no doubt about which number is the day.
DATE_FORMAT = "j M Y"
DATETIME_FORMAT = "j M Y, H:i"
