"""The watch on students' processes, where Windows needs a way of its own."""

import subprocess
import sys
import time

import pytest

from course_tools.classroom import Limits
from course_tools.classroom.running import family
from course_tools.classroom.running.kernel import start_kernel


@pytest.mark.parametrize(("cost", "verdict"), [(1, "time"), (0, "")])
def test_sleep_is_charged_where_the_system_does_not_tell_of_it(monkeypatch, cost, verdict):
    monkeypatch.setattr(family, "TELLS_SLEEP", False)
    monkeypatch.setattr(family, "STILLNESS", 0.1)
    code = "import time; print(flush=True); time.sleep(200)"
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as sleeper:
        sleeper.stdout.readline()
        watch = family.Family(sleeper.pid, megabytes=500, sleep_costs=cost)
        watch.look()
        watch.allow(0.2)
        for _ in range(5):
            time.sleep(family.GLANCE)
            passed = watch.look()
        watch.kill()
    assert passed == verdict


def test_an_unconfined_cell_may_print_and_save_any_letter(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    with start_kernel(Limits(confined=False)) as kernel:
        assert kernel.run("print('♠', flush=True); open('suits', 'w').write('♠')") is None
        folder = kernel.host._lodging.folder
    assert not folder.exists()
