"""What stands in a masked question for a mention and for a date."""

NAME = "[name]"
DATE = "[date]"
