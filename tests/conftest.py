import json
import os
from dataclasses import dataclass

# Without a display, Qt would abort the whole run.
os.environ["QT_QPA_PLATFORM"] = os.environ.get("TREEVIEWER_TEST_PLATFORM", "offscreen")
if os.name == "nt":  # There, the offscreen platform has to be told where fonts are.
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.expandvars(r"%WINDIR%\Fonts"))

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail any test that would be skipped")


def _refuse_skip(report, config):
    if report.skipped and not hasattr(report, "wasxfail") and config.getoption("--no-skips"):
        *_, reason = report.longrepr
        report.outcome, report.longrepr = "failed", f"{reason} (a failure under --no-skips)"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item):
    return _refuse_skip((yield), item.config)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report(collector):
    return _refuse_skip((yield), collector.config)


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """No test sees or changes the settings and notes of whoever runs it."""
    monkeypatch.setenv("TREEVIEWER_HOME", str(tmp_path / "home"))


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def run(capsys):
    """Runs the command line in this process."""
    from treeviewer.cli.main import main

    def command(*arguments):
        status = main([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return command
