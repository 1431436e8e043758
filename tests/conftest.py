import os
from pathlib import Path

import pytest

MISREAD = set(Path(__file__).with_name("misreadings.txt").read_text().splitlines()) - {""}


def pytest_collection_modifyitems(items):
    for item in items:
        if hasattr(item, "callspec") and str(item.callspec.params.get("question")) in MISREAD:
            item.add_marker(pytest.mark.xfail(reason="listed in misreadings.txt", raises=AssertionError))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs everything, so a skip there is a test that silently did not run."""
    report = yield
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("CI"):
        report.outcome = "failed"
    return report
